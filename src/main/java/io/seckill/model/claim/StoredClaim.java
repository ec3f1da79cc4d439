package io.seckill.model.claim;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A claim with what only the ledger needs to know of it.
 *
 * @param key the idempotency key. A claim without one has the empty key while it lives, and null
 *     once it is dead, so that its buyer can claim without a key again.
 * @param holdUntil when the claim expires, unless it is locked or redeemed
 * @param restocked whether its units went back on sale, or to the claim that reissues it
 * @param spendBy when {@code validSeconds} ends the claim. {@code holdUntil} is never later. An
 *     expiry restocks only if {@code holdUntil} is earlier.
 * @param reissued whether a new claim has taken over its units and codes
 */
public record StoredClaim(
    Claim claim,
    @Nullable String key,
    @Nullable Instant holdUntil,
    boolean restocked,
    @Nullable Instant spendBy,
    boolean reissued) {

  public boolean imported() {
    return claim.origin() == Origin.IMPORT;
  }

  /** This expired claim, once a new one has taken over its units and codes. */
  public StoredClaim asReissued() {
    return new StoredClaim(claim, key, holdUntil, true, spendBy, true);
  }

  /** This claim of one unit, with another code. */
  public StoredClaim withCode(String code) {
    return new StoredClaim(
        claim.withCodes(List.of(code)), key, holdUntil, restocked, spendBy, reissued);
  }

  /** Whether the claim's cancel or expiry put its units back on sale. */
  public boolean backOnSale() {
    return restocked && !reissued;
  }

  /**
   * Whether it counts toward its buyer's limits although it has expired. That is so if it has
   * codes, which the buyer has seen, and no new claim has taken them over.
   */
  public boolean countsAfterExpiry() {
    return claim.status() == Status.EXPIRED && claim.codes() != null && !reissued;
  }

  public Ticket ticket() {
    return new Ticket(claim.id(), claim.buyerId(), key == null ? "" : key, claim.quantity());
  }

  /** A claim's {@code expiresAt}: only a confirmed claim can expire. */
  public static @Nullable Instant expiry(
      Status status, @Nullable Instant holdUntil, @Nullable Instant validUntil) {
    if (status != Status.CONFIRMED && status != Status.EXPIRED) {
      return null;
    }
    return holdUntil == null || (validUntil != null && validUntil.isBefore(holdUntil))
        ? validUntil
        : holdUntil;
  }
}
