package io.seckill.coupon;

import org.jspecify.annotations.Nullable;

/** A move that someone asks for. Checkout's moves name the buyer and the order. */
public record Intent(
    Move move,
    String actor,
    @Nullable String buyerId,
    @Nullable String orderId,
    @Nullable String reason,
    boolean restock) {
  public static final int MAX_REASON = 500;

  public static Intent ofOrder(
      Move move, String actor, @Nullable String buyerId, @Nullable String orderId) {
    return new Intent(
        move,
        actor,
        Names.opaque("buyerId", buyerId),
        Names.opaque("orderId", orderId),
        null,
        false);
  }

  public static Intent cancel(String actor, @Nullable String reason, boolean restock) {
    String checked =
        reason == null || reason.isEmpty() ? null : Names.text("reason", reason, MAX_REASON);
    return new Intent(Move.CANCEL, actor, null, null, checked, restock);
  }
}
