package io.seckill.edge;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.seckill.coupon.Names;
import io.seckill.coupon.Rejection;
import io.vertx.core.Future;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.authentication.TokenCredentials;
import io.vertx.ext.auth.jwt.JWTAuth;
import java.math.BigInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks tokens against one set of keys, and remembers those that passed. New keys bring a new
 * verifier, so a token never outlives the key that signed it.
 */
final class Verifier {
  /** The signature does not hold, or no key fits it. It has no stack, so it can be shared. */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  static final Rejection UNSIGNED = Bearer.refusal("the token is not signed with a known key");

  private static final long CACHE_BYTES = 32 << 20;
  private static final int ENTRY_BYTES = 300;

  /** An issuer's clock may run this far ahead. Expiry gets no such grace. */
  private static final long SKEW_MILLIS = 60_000;

  private record Verified(Buyer buyer, double expiresMillis) {}

  private final JWTAuth signatures;
  private final AuthSettings settings;
  private final LongSupplier clock;
  private final Cache<String, Verified> verified =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_BYTES)
          .weigher((String token, Verified value) -> token.length() + ENTRY_BYTES)
          .executor(Runnable::run)
          .build();

  Verifier(JWTAuth signatures, AuthSettings settings, LongSupplier clock) {
    this.signatures = signatures;
    this.settings = settings;
    this.clock = clock;
  }

  @Nullable Buyer recall(String token) {
    Verified known = verified.getIfPresent(token);
    return known != null && clock.getAsLong() < known.expiresMillis() ? known.buyer() : null;
  }

  /** Throws a {@link Rejection}. */
  Buyer verify(String token) {
    JsonObject claims = signedClaims(token);
    long now = clock.getAsLong();
    if (!(claims.getValue("exp") instanceof Number expiry)) {
      throw Bearer.refusal("the token has no exp");
    }
    double expiresMillis = expiry.doubleValue() * 1000;
    if (now >= expiresMillis) {
      throw Bearer.refusal("the token has expired");
    }
    if (claims.getValue("nbf") instanceof Number start
        && start.doubleValue() * 1000 > now + SKEW_MILLIS) {
      throw Bearer.refusal("the token is not valid yet");
    }
    if (settings.jwtIssuer() != null && !settings.jwtIssuer().equals(claims.getValue("iss"))) {
      throw Bearer.refusal("the token is from another issuer");
    }
    if (settings.jwtAudience() != null && !holds(claims.getValue("aud"), settings.jwtAudience())) {
      throw Bearer.refusal("the token is for another audience");
    }
    Buyer buyer = buyer(claims);
    verified.put(token, new Verified(buyer, expiresMillis));
    return buyer;
  }

  private JsonObject signedClaims(String token) {
    // The library answers at once; it has no I/O to wait for.
    JsonObject claims =
        Future.succeededFuture(token)
            .compose(text -> signatures.authenticate(new TokenCredentials(text)))
            .map(user -> user.attributes().getJsonObject("accessToken"))
            .result();
    if (claims == null) {
      throw UNSIGNED;
    }
    return claims;
  }

  private Buyer buyer(JsonObject claims) {
    String tier = text(claims.getValue(settings.jwtTierClaim()));
    try {
      return new Buyer(
          Names.opaque(settings.jwtBuyerClaim(), text(claims.getValue(settings.jwtBuyerClaim()))),
          tier == null ? Buyer.DEFAULT_TIER : tier);
    } catch (Rejection invalid) {
      throw Bearer.refusal("the token's " + invalid.detail());
    }
  }

  /** Many shops number their users and tiers. */
  private static @Nullable String text(@Nullable Object claim) {
    return claim instanceof String
            || claim instanceof Integer
            || claim instanceof Long
            || claim instanceof BigInteger
        ? claim.toString()
        : null;
  }

  private static boolean holds(@Nullable Object audiences, String audience) {
    return audiences instanceof JsonArray list
        ? list.contains(audience)
        : audience.equals(audiences);
  }
}
