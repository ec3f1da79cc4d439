package io.seckill.ledger.stock;

import org.jspecify.annotations.Nullable;

/**
 * Says in which part of PostgreSQL's index of claims by buyer a coupon's claims lie.
 *
 * <p>Buyers come in no order, so a sale writes all over that index. It is therefore cut into parts,
 * and a sale touches only one. More parts would slow a read of a buyer's claims on all coupons,
 * which seeks in each.
 *
 * <p>A hash of the coupon's id picks the part, unless the coupon's row names one. Coupons that
 * count toward one campaign's limits are given the same part, so that checking those limits takes
 * one seek. Each claim copies its coupon's part. A coupon that already has claims therefore keeps
 * its part, and the check seeks there too.
 */
public final class IndexPart {
  public static final int COUNT = 8;

  /**
   * The part of a row of {@code stocks} or of {@code claims}, in SQL. The index {@code
   * claims_by_owner} begins with this expression.
   */
  public static final String OF_ROW = "COALESCE(part, hashtext(coupon_id) & " + (COUNT - 1) + ")";

  private IndexPart() {}

  /** The part to store for a coupon that has no claim yet. Null leaves it to the coupon's id. */
  static @Nullable Integer toStore(@Nullable String limitingCampaign) {
    return limitingCampaign == null ? null : Math.floorMod(limitingCampaign.hashCode(), COUNT);
  }
}
