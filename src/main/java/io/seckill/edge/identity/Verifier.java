package io.seckill.edge.identity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.seckill.coupon.Names;
import io.seckill.coupon.Rejection;
import io.seckill.edge.AuthSettings;
import io.seckill.edge.Buyer;
import io.vertx.core.Future;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.math.BigInteger;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks tokens against one set of keys. It remembers tokens whose signature held, so that a flood
 * with an expired one is as cheap as a flood with a good one. Where checks are quick, that pays
 * only for a token that has just been seen before. New keys bring a new verifier, so a token never
 * outlives the key that signed it.
 */
final class Verifier {
  /** The signature does not hold, or no key fits it. It has no stack, so it can be shared. */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  static final Rejection UNSIGNED = Bearer.refusal("the token is not signed with a known key");

  private static final long CACHE_BYTES = 32 << 20;
  private static final int ENTRY_BYTES = 400;
  private static final int GROUP_BYTES = 72;

  /** An issuer's clock may run this far ahead. Expiry gets no such grace. */
  private static final long SKEW_MILLIS = 60_000;

  private record Verdict(Future<Buyer> buyer, double fromMillis, double untilMillis) {
    int bytes() {
      return ENTRY_BYTES + (buyer.succeeded() ? GROUP_BYTES * buyer.result().groups().size() : 0);
    }
  }

  private final List<SigningKey> keys;
  private final boolean quick;

  /** Hashes of recent tokens. Threads race for it, which can only cost a check. */
  private final int[] seen = new int[1 << 14];

  private final AuthSettings settings;
  private final LongSupplier clock;
  private final Cache<String, Verdict> verdicts =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_BYTES)
          .weigher((String token, Verdict value) -> token.length() + value.bytes())
          .executor(Runnable::run)
          .build();

  Verifier(List<SigningKey> keys, boolean quick, AuthSettings settings, LongSupplier clock) {
    this.keys = keys;
    this.quick = quick;
    this.settings = settings;
    this.clock = clock;
  }

  /** Null for a token that has to be verified. */
  @Nullable Future<Buyer> recall(String token) {
    Verdict known = verdicts.getIfPresent(token);
    return known == null ? null : answer(known);
  }

  /** Complete on return. It fails with a {@link Rejection}. */
  Future<Buyer> verify(String token) {
    JsonObject claims = signedClaims(token);
    if (claims == null) {
      return Future.failedFuture(UNSIGNED);
    }
    Verdict verdict =
        new Verdict(
            Future.succeededFuture(claims).map(this::buyer),
            millis(claims, "nbf", 0) - SKEW_MILLIS,
            millis(claims, "exp", Double.MAX_VALUE));
    int slot = token.hashCode() & (seen.length - 1);
    if (!quick || seen[slot] == token.hashCode()) {
      verdicts.put(token, verdict);
    }
    seen[slot] = token.hashCode();
    return answer(verdict);
  }

  private Future<Buyer> answer(Verdict verdict) {
    long now = clock.getAsLong();
    if (now >= verdict.untilMillis()) {
      return Future.failedFuture(Bearer.refusal("the token has expired"));
    }
    return now < verdict.fromMillis()
        ? Future.failedFuture(Bearer.refusal("the token is not valid yet"))
        : verdict.buyer();
  }

  private @Nullable JsonObject signedClaims(String token) {
    int payload = token.indexOf('.') + 1;
    int signature = token.lastIndexOf('.') + 1;
    if (payload == signature) {
      return null;
    }
    try {
      JsonObject header = json(token.substring(0, payload - 1));
      byte[] text = token.substring(0, signature - 1).getBytes(ISO_8859_1);
      byte[] proof = Base64.getUrlDecoder().decode(token.substring(signature));
      for (SigningKey key : keys) {
        if (key.signed(header.getValue("alg"), header.getValue("kid"), text, proof)) {
          return json(token.substring(payload, signature - 1));
        }
      }
      return null;
    } catch (IllegalArgumentException | DecodeException malformed) {
      return null;
    }
  }

  private static JsonObject json(String part) {
    return new JsonObject(new String(Base64.getUrlDecoder().decode(part), UTF_8));
  }

  private Buyer buyer(JsonObject claims) {
    if (!(claims.getValue("exp") instanceof Number)) {
      throw Bearer.refusal("the token has no exp");
    }
    if (settings.jwtIssuer() != null && !settings.jwtIssuer().equals(claims.getValue("iss"))) {
      throw Bearer.refusal("the token is from another issuer");
    }
    if (settings.jwtAudience() != null && !holds(audiences(claims), settings.jwtAudience())) {
      throw Bearer.refusal("the token is for another audience");
    }
    String tier = text(claims.getValue(settings.jwtTierClaim()));
    try {
      return Buyer.of(
          Names.opaque(settings.jwtBuyerClaim(), text(claims.getValue(settings.jwtBuyerClaim()))),
          tier == null ? Buyer.DEFAULT_TIER : tier,
          groups(claims.getValue(settings.jwtGroupsClaim())));
    } catch (Rejection invalid) {
      throw Bearer.refusal("the token's " + invalid.detail());
    }
  }

  /**
   * A list, or one group. What cannot be a group's name is passed over, since an issuer may use the
   * claim for something else. The limit on headers bounds their number.
   */
  private static List<String> groups(@Nullable Object claim) {
    Stream<?> values = claim instanceof JsonArray list ? list.stream() : Stream.ofNullable(claim);
    return values.map(Verifier::text).filter(Objects::nonNull).toList();
  }

  private static double millis(JsonObject claims, String name, double otherwise) {
    return claims.getValue(name) instanceof Number seconds
        ? seconds.doubleValue() * 1000
        : otherwise;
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

  /** Some issuers' access tokens, such as Amazon Cognito's, name only the client. */
  private static @Nullable Object audiences(JsonObject claims) {
    return claims.getValue(claims.containsKey("aud") ? "aud" : "client_id");
  }

  private static boolean holds(@Nullable Object audiences, String audience) {
    return audiences instanceof JsonArray list
        ? list.contains(audience)
        : audience.equals(audiences);
  }
}
