package io.seckill.edge;

import io.seckill.edge.port.Networks;
import io.seckill.settings.Secret;
import io.seckill.settings.Setting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the public port learns who the buyer is. */
public record AuthSettings(
    @Setting(doc = "`jwt` or `header`. `serve` does not start without it.") @Nullable Mode mode,
    @Setting(doc = "The HS256 key, as text of 32 bytes or more.") @Nullable Secret jwtSecret,
    @Setting(doc = "RS256 or ES256 public keys: PEM, a JWKS, or a JSON map of certificates.")
        @Nullable Path jwtKeyFile,
    @Setting(doc = "Where the issuer publishes its public keys.") @Nullable String jwksUrl,
    @Setting(value = "5m", doc = "How often the key file and the URL are read again.")
        Duration jwksRefresh,
    @Setting(doc = "If set, `iss` must equal it.") @Nullable String jwtIssuer,
    @Setting(doc = "If set, `aud` must hold it; in a token with no `aud`, `client_id`.")
        @Nullable String jwtAudience,
    @Setting(value = "sub", doc = "The claim that holds the buyer's id.") String jwtBuyerClaim,
    @Setting(value = "tier", doc = "The claim that holds the buyer's tier.") String jwtTierClaim,
    @Setting(value = Edge.LOOPBACK, doc = "CIDRs that may say who the buyer is, in `header` mode.")
        List<String> headerSources,
    @Setting(value = GROUPS_CLAIM, doc = "The claim that lists the buyer's groups.")
        String jwtGroupsClaim,
    @Setting(
            doc =
                "The header that lists the buyer's groups, in `header` mode. The proxy must replace or remove it.")
        @Nullable String groupsHeader) {
  static final String GROUPS_CLAIM = "groups";

  public enum Mode {
    JWT,
    HEADER
  }

  public AuthSettings {
    if (mode == Mode.JWT && jwtSecret == null && jwtKeyFile == null && jwksUrl == null) {
      throw new IllegalArgumentException(
          "mode jwt needs auth.jwtSecret, auth.jwtKeyFile or auth.jwksUrl");
    }
    if (jwtSecret != null && jwtSecret.reveal().contains("-----BEGIN")) {
      // Anyone who has the public key could sign with it.
      throw new IllegalArgumentException("jwtSecret holds a PEM key: use auth.jwtKeyFile for it");
    }
    if (jwksUrl != null && !jwksUrl.matches("https?://[^/@\\s]+(/\\S*)?")) {
      throw new IllegalArgumentException("jwksUrl must be https://HOST/PATH, with no password");
    }
    Ranges.atLeast("jwksRefresh", jwksRefresh, 100);
    Networks.check("headerSources", headerSources);
    if (groupsHeader != null && !groupsHeader.matches("[A-Za-z0-9_-]{1,64}")) {
      throw new IllegalArgumentException(
          "groupsHeader must be a header's name, such as X-User-Groups");
    }
  }

  /** With the default claim for groups, and no header for them. */
  public AuthSettings(
      @Nullable Mode mode,
      @Nullable Secret jwtSecret,
      @Nullable Path jwtKeyFile,
      @Nullable String jwksUrl,
      Duration jwksRefresh,
      @Nullable String jwtIssuer,
      @Nullable String jwtAudience,
      String jwtBuyerClaim,
      String jwtTierClaim,
      List<String> headerSources) {
    this(
        mode,
        jwtSecret,
        jwtKeyFile,
        jwksUrl,
        jwksRefresh,
        jwtIssuer,
        jwtAudience,
        jwtBuyerClaim,
        jwtTierClaim,
        headerSources,
        GROUPS_CLAIM,
        null);
  }
}
