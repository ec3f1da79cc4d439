package io.seckill.model.claim;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Units of one coupon that one buyer holds, as answers and events show them.
 *
 * @param codes one for each unit; null if the coupon has none, or the claim is pending
 */
public record Claim(
    UUID id,
    String couponId,
    String buyerId,
    int quantity,
    Status status,
    Instant claimedAt,
    int version,
    long couponVersion,
    Origin origin,
    @Nullable Instant expiresAt,
    @Nullable String orderId,
    @Nullable Instant redeemedAt,
    @Nullable List<String> codes) {
  /** A claim that its buyer asked for, on a coupon without codes. */
  public Claim(
      UUID id,
      String couponId,
      String buyerId,
      int quantity,
      Status status,
      Instant claimedAt,
      int version,
      long couponVersion,
      @Nullable Instant expiresAt,
      @Nullable String orderId,
      @Nullable Instant redeemedAt) {
    this(
        id,
        couponId,
        buyerId,
        quantity,
        status,
        claimedAt,
        version,
        couponVersion,
        Origin.CLAIM,
        expiresAt,
        orderId,
        redeemedAt,
        null);
  }

  public Claim withoutCodes() {
    return withCodes(null);
  }

  Claim withCodes(@Nullable List<String> others) {
    return new Claim(
        id,
        couponId,
        buyerId,
        quantity,
        status,
        claimedAt,
        version,
        couponVersion,
        origin,
        expiresAt,
        orderId,
        redeemedAt,
        others);
  }

  /** Leaves the codes out, because the text may end up in a log. */
  @Override
  public String toString() {
    return "Claim[%s, %s of %s for %s, %s, version %s]"
        .formatted(id, quantity, couponId, buyerId, status.text(), version);
  }
}
