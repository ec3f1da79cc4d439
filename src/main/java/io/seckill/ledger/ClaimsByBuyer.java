package io.seckill.ledger;

import static io.vertx.core.Future.succeededFuture;

import io.seckill.coupon.Claim;
import io.seckill.coupon.Holding;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Some buyers' claims, and the rows of the coupons that they are on. */
final class ClaimsByBuyer {
  private final Map<String, List<Holding>> holdings = new HashMap<>();
  private final Map<String, LockedStock> stocks = new HashMap<>();
  private final long versions;

  ClaimsByBuyer(List<Holding> found) {
    found.forEach(holding -> of(holding).add(holding));
    versions = found.stream().mapToLong(holding -> holding.claim().version()).sum();
  }

  /** The buyers' claims on this coupon, or on all if a campaign's limits need them. */
  static Future<ClaimsByBuyer> read(
      Sql sql, Collection<String> buyerIds, String couponId, boolean all) {
    return read(sql, Owners.of(sql.dialect(), buyerIds, couponId, all), all);
  }

  static Future<ClaimsByBuyer> read(Sql sql, Owners owners, boolean withCoupons) {
    Future<List<Holding>> claims = ClaimRows.of(sql, owners);
    Future<List<LockedStock>> coupons =
        withCoupons
            ? StockRows.where(
                sql, "coupon_id IN (SELECT coupon_id FROM " + owners.from() + ")", owners.args())
            : succeededFuture(List.of());
    return Future.all(claims, coupons)
        .map(
            read -> {
              ClaimsByBuyer held = new ClaimsByBuyer(claims.result());
              held.stocks.putAll(StockRows.byId(coupons.result()));
              return held;
            });
  }

  void add(Holding holding, LockedStock stock) {
    of(holding).add(holding);
    stocks.put(stock.couponId(), stock);
  }

  void remove(Holding holding) {
    of(holding).removeIf(other -> other.claim().id().equals(holding.claim().id()));
  }

  private List<Holding> of(Holding holding) {
    return holdings.computeIfAbsent(holding.claim().buyerId(), none -> new ArrayList<>(1));
  }

  List<Holding> by(String couponId, String buyerId) {
    List<Holding> all = holdings.get(buyerId);
    return all == null
        ? List.of()
        : all.stream().filter(holding -> holding.claim().couponId().equals(couponId)).toList();
  }

  /** A buyer's claims that count toward a campaign's limits. */
  List<Claim> counted(String campaignId, String buyerId) {
    List<Claim> counted = new ArrayList<>();
    for (Holding holding : holdings.getOrDefault(buyerId, List.of())) {
      LockedStock stock = stocks.get(holding.claim().couponId());
      if (stock != null
          && campaignId.equals(stock.campaignId())
          && ClaimRules.counts(holding, stock)) {
        counted.add(holding.claim());
      }
    }
    return counted;
  }

  /** The sum of the versions that were read. Any new claim or move among them raises it. */
  long versions() {
    return versions;
  }
}
