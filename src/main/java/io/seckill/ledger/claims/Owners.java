package io.seckill.ledger.claims;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.seckill.ledger.stock.IndexPart;
import io.seckill.platform.sql.Dialect;
import io.seckill.platform.sql.Postgres;
import io.seckill.platform.sql.Sql;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds claims by their buyers.
 *
 * <p>On PostgreSQL the index of claims by buyer is cut into {@linkplain IndexPart parts}. The
 * queries here say where to seek, since a plan made on an empty table would scan a whole part.
 *
 * @param from follows {@code FROM}, and gives rows of {@code claims}. It may also give these
 *     buyers' claims on other coupons than those asked for.
 */
public record Owners(String from, @Nullable Object[] args) {
  /** A buyer's claims on one coupon. */
  public record Pair(String buyerId, String couponId) {}

  public static final Owners NOBODY = new Owners("claims WHERE 1 = 0", Sql.row());

  private static final String SEEK =
      "%s, LATERAL (SELECT * FROM claims WHERE "
          + IndexPart.OF_ROW
          + " = %s AND buyer_id = o_buyer%s OFFSET 0) claims";

  private static final String PART_OF_COUPON =
      "(SELECT " + IndexPart.OF_ROW + " FROM stocks WHERE coupon_id = %s)";

  /** CONCAT keeps the planner off the coupon's index, which looks as good on an empty table. */
  private static final String ON_COUPONS = " AND CONCAT(coupon_id) IN (?)";

  private static final String PAIRS =
      SEEK.formatted(
          "(SELECT unnest(?::text[]) AS o_buyer, unnest(?::text[]) AS o_coupon) o",
          PART_OF_COUPON.formatted("o_coupon"),
          " AND CONCAT(coupon_id) = o_coupon");

  private static final String ON_ONE_COUPON =
      SEEK.formatted(
          "unnest(?::text[]) o_buyer", PART_OF_COUPON.formatted("?"), " AND CONCAT(coupon_id) = ?");

  /** A coupon has a {@code campaign_zone} only if it counts toward its campaign's limits. */
  private static final String IN_CAMPAIGNS =
      SEEK.formatted(
          """
          (SELECT array_agg(DISTINCT %s) AS o_parts, array_agg(coupon_id) AS o_coupons
            FROM (SELECT part, coupon_id FROM stocks WHERE campaign_id IN (?) AND campaign_zone IS NOT NULL
              UNION ALL SELECT part, coupon_id FROM stocks WHERE coupon_id IN (?)) coupons) o,
          unnest(o_parts) o_part, unnest(?::text[]) o_buyer"""
              .formatted(IndexPart.OF_ROW),
          "o_part",
          " AND CONCAT(coupon_id) = ANY(o_coupons)");

  private static final String EVERY_PART =
      "generate_series(0, " + (IndexPart.COUNT - 1) + ") o_part, unnest(?::text[]) o_buyer";

  private static final String ANYWHERE = SEEK.formatted(EVERY_PART, "o_part", "");
  private static final String AMONG = SEEK.formatted(EVERY_PART, "o_part", ON_COUPONS);

  public static Owners of(Dialect dialect, Collection<Pair> pairs) {
    List<Pair> distinct = ImmutableSet.copyOf(pairs).asList();
    List<String> buyerIds = Lists.transform(distinct, Pair::buyerId);
    List<String> couponIds = Lists.transform(distinct, Pair::couponId);
    return dialect instanceof Postgres
        ? new Owners(PAIRS, Sql.row(buyerIds, couponIds))
        : new Owners(buyers(dialect) + ON_COUPONS, Sql.row(buyerIds, Set.copyOf(couponIds)));
  }

  /** On one coupon, or on all if a campaign's limits need them. */
  public static Owners of(
      Dialect dialect, Collection<String> buyerIds, String couponId, boolean all) {
    if (all) {
      return anywhere(dialect, buyerIds);
    }
    return dialect instanceof Postgres
        ? new Owners(ON_ONE_COUPON, Sql.row(new HashSet<>(buyerIds), couponId, couponId))
        : among(dialect, buyerIds, Set.of(couponId));
  }

  /**
   * On the coupons that count toward these campaigns' limits when the query runs, and on {@code
   * couponIds}. On MySQL, where it costs no more, it gives the buyers' claims on all coupons.
   *
   * <p>A coupon can leave its campaign. So to check an earlier read, name the coupons that it found
   * claims on. Otherwise a claim that drops out could hide a new one in the sum of versions.
   */
  public static Owners inCampaigns(
      Dialect dialect, Collection<String> buyerIds, Set<String> campaigns, Set<String> couponIds) {
    return dialect instanceof Postgres
        ? new Owners(IN_CAMPAIGNS, Sql.row(campaigns, couponIds, new HashSet<>(buyerIds)))
        : anywhere(dialect, buyerIds);
  }

  public static Owners anywhere(Dialect dialect, Collection<String> buyerIds) {
    return new Owners(
        dialect instanceof Postgres ? ANYWHERE : buyers(dialect), Sql.row(Set.copyOf(buyerIds)));
  }

  public static Owners among(
      Dialect dialect, Collection<String> buyerIds, Collection<String> couponIds) {
    return new Owners(
        dialect instanceof Postgres ? AMONG : buyers(dialect) + ON_COUPONS,
        Sql.row(Set.copyOf(buyerIds), couponIds));
  }

  private static String buyers(Dialect dialect) {
    return "claims" + dialect.forceIndex("one_claim_per_key") + " WHERE buyer_id IN (?)";
  }

  /**
   * A subquery for the sum of these claims' versions. Any new claim or move raises that sum, so a
   * commit can tell whether the claims have changed.
   */
  public String sumOfVersions() {
    return "(SELECT COALESCE(SUM(version), 0) FROM " + from + ")";
  }
}
