package io.seckill.ledger;

import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.sqlclient.SqlConnectOptions;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A database URL, taken apart. Its errors never repeat the URL, which holds a password. */
record Address(Dialect dialect, SqlConnectOptions server, String sslMode, @Nullable Path caFile) {
  private static final List<String> SSL_MODES =
      List.of("disable", "prefer", "require", "verify-ca", "verify-full");

  static Address parse(String url, @Nullable Path caFile) {
    QueryStringDecoder parts = new QueryStringDecoder(url);
    Map<String, List<String>> query = new HashMap<>(parts.parameters());
    String sslMode = requireNonNullElse(query.remove("sslmode"), List.of("disable")).get(0);
    if (!query.isEmpty() || !SSL_MODES.contains(sslMode)) {
      throw new IllegalArgumentException(
          "url takes one parameter, sslmode, with one of " + SSL_MODES);
    }
    Dialect dialect = url.startsWith("postgres") ? new Postgres() : new Mysql();
    try {
      return new Address(dialect, dialect.parse(parts.rawPath()), sslMode, caFile);
    } catch (IllegalArgumentException malformed) {
      throw new IllegalArgumentException(
          "url must be postgresql://user:password@host:port/db or mysql://…, with special characters percent-encoded");
    }
  }

  ClientSSLOptions tls() {
    ClientSSLOptions tls =
        new ClientSSLOptions()
            .setTrustAll(!sslMode.startsWith("verify"))
            .setHostnameVerificationAlgorithm(sslMode.equals("verify-full") ? "HTTPS" : "");
    return caFile == null
        ? tls
        : tls.setTrustOptions(new PemTrustOptions().addCertPath(caFile.toString()));
  }

  /** {@code host:port/db}. */
  @Override
  public String toString() {
    String host = server.getHost().contains(":") ? "[" + server.getHost() + "]" : server.getHost();
    return host + ":" + server.getPort() + "/" + server.getDatabase();
  }
}
