package io.seckill.edge;

import io.seckill.coupon.Names;
import io.seckill.settings.InvalidSettings;
import io.seckill.settings.Secret;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.JWTOptions;
import io.vertx.ext.auth.PubSecKeyOptions;
import io.vertx.ext.auth.impl.jose.JWK;
import io.vertx.ext.auth.impl.jose.JWT;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Signs HS256 tokens for trials and rehearsals. Any thread may use it. */
public final class TokenMinter {
  private static final String ALGORITHM = "HS256";

  private final JWT signer;
  private final JWTOptions options = new JWTOptions().setAlgorithm(ALGORITHM);
  private final String buyerClaim;
  private final String tierClaim;
  private final String groupsClaim;

  /** For a gateway that has the default claim names, and no issuer or audience. */
  public TokenMinter(Secret secret) {
    this(secret, "sub", "tier", AuthSettings.GROUPS_CLAIM);
  }

  /** For a gateway with these settings. */
  public TokenMinter(AuthSettings settings) {
    this(
        settings.jwtSecret(),
        settings.jwtBuyerClaim(),
        settings.jwtTierClaim(),
        settings.jwtGroupsClaim());
    options.setIssuer(settings.jwtIssuer());
    if (settings.jwtAudience() != null) {
      options.addAudience(settings.jwtAudience());
    }
  }

  private TokenMinter(
      @Nullable Secret secret, String buyerClaim, String tierClaim, String groupsClaim) {
    if (secret == null) {
      throw new InvalidSettings("auth.jwtSecret (SECKILL_AUTH_JWT_SECRET) must be set to sign");
    }
    this.signer = new JWT().addJWK(new JWK(key(secret)));
    this.buyerClaim = buyerClaim;
    this.tierClaim = tierClaim;
    this.groupsClaim = groupsClaim;
  }

  public String mint(String buyer, @Nullable String tier, Duration life) {
    return mint(buyer, tier, List.of(), life);
  }

  public String mint(String buyer, @Nullable String tier, List<String> groups, Duration life) {
    JsonObject claims =
        new JsonObject()
            .put(buyerClaim, Names.opaque("buyer", buyer))
            .put("exp", Instant.now().plus(life).getEpochSecond());
    if (tier != null) {
      claims.put(tierClaim, tier);
    }
    if (!groups.isEmpty()) {
      claims.put(
          groupsClaim,
          groups.stream().map(group -> Names.opaque("a group", group.strip())).toList());
    }
    return signer.sign(claims, options);
  }

  private static PubSecKeyOptions key(Secret secret) {
    return new PubSecKeyOptions().setAlgorithm(ALGORITHM).setBuffer(secret.reveal());
  }
}
