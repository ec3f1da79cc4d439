package io.seckill.coupon;

import java.time.Instant;

/** How a sale stands, in the order in which claims are refused. */
public enum SaleState {
  UPCOMING,
  ENDED,
  PAUSED,
  SOLD_OUT,
  OPEN;

  public static SaleState of(Terms terms, long remaining, Instant now) {
    Instant closesAt = terms.closesAt();
    if (terms.startsAt() != null && now.isBefore(terms.startsAt())) {
      return UPCOMING;
    }
    if (closesAt != null && !now.isBefore(closesAt)) {
      return ENDED;
    }
    if (terms.paused()) {
      return PAUSED;
    }
    return remaining > 0 ? OPEN : SOLD_OUT;
  }
}
