package io.seckill.coupon;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A buyer who holds units from an earlier system. {@code quantity} defaults to 1. */
public record Holder(String buyerId, @Nullable Integer quantity, @Nullable Instant claimedAt) {
  public Holder {
    Names.opaque("buyerId", buyerId);
    Terms.within("quantity", quantity, 1, Terms.MAX_UNITS);
    Terms.dated("claimedAt", claimedAt);
  }

  public int units() {
    return requireNonNullElse(quantity, 1);
  }
}
