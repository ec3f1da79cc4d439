package io.seckill.platform.sql;

import static java.util.Objects.requireNonNull;

import io.seckill.platform.settings.Secret;
import io.seckill.platform.settings.Setting;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where the ledger is. */
public record DatabaseSettings(
    @Setting(
            doc =
                "`postgresql://user:password@host:port/db` or `mysql://…`. It may have several hosts, and [parameters](../operations/database.md#the-url) such as `?sslmode=verify-full`.")
        @Nullable Secret url,
    @Setting(
            doc =
                "PEM file with the authority that signed the database's certificate. Without it, `verify-ca` and `verify-full` use the JVM's trust store.")
        @Nullable Path caFile,
    @Setting(
            value = "8",
            doc = "Connections for reads and edits. Settling and claims' moves have 12 more.")
        int connections) {
  public DatabaseSettings {
    if (url != null) {
      DatabaseAddress.parse(url.reveal(), caFile);
    }
    if (connections < 1) {
      throw new IllegalArgumentException("connections must be at least 1");
    }
  }

  public DatabaseAddress address() {
    return DatabaseAddress.parse(requireNonNull(url).reveal(), caFile);
  }
}
