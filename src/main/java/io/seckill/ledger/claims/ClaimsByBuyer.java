package io.seckill.ledger.claims;

import static io.vertx.core.Future.succeededFuture;
import static java.util.stream.Collectors.toSet;

import io.seckill.ledger.stock.StockRow;
import io.seckill.ledger.stock.StockRows;
import io.seckill.model.claim.Claim;
import io.seckill.model.claim.StoredClaim;
import io.seckill.platform.sql.Sql;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Some buyers' claims, and the rows of the coupons that they are on. */
public final class ClaimsByBuyer {
  private final Map<String, List<StoredClaim>> storedClaims = new HashMap<>();
  private final Map<String, StockRow> stocks = new HashMap<>();
  private final long versions;
  private final Set<String> couponIds;

  public ClaimsByBuyer(List<StoredClaim> found) {
    found.forEach(storedClaim -> of(storedClaim).add(storedClaim));
    versions = found.stream().mapToLong(storedClaim -> storedClaim.claim().version()).sum();
    couponIds = found.stream().map(storedClaim -> storedClaim.claim().couponId()).collect(toSet());
  }

  /** The buyers' claims on this coupon, or on all if a campaign's limits need them. */
  public static Future<ClaimsByBuyer> read(
      Sql sql, Collection<String> buyerIds, String couponId, boolean all) {
    return read(sql, Owners.of(sql.dialect(), buyerIds, couponId, all), all);
  }

  public static Future<ClaimsByBuyer> read(Sql sql, Owners owners, boolean withCoupons) {
    Future<List<StoredClaim>> claims = ClaimRows.of(sql, owners);
    Future<List<StockRow>> coupons =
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

  public void add(StoredClaim storedClaim, StockRow stock) {
    of(storedClaim).add(storedClaim);
    stocks.put(stock.couponId(), stock);
  }

  public void remove(StoredClaim storedClaim) {
    of(storedClaim).removeIf(other -> other.claim().id().equals(storedClaim.claim().id()));
  }

  private List<StoredClaim> of(StoredClaim storedClaim) {
    return storedClaims.computeIfAbsent(storedClaim.claim().buyerId(), none -> new ArrayList<>(1));
  }

  public List<StoredClaim> by(String couponId, String buyerId) {
    List<StoredClaim> all = storedClaims.get(buyerId);
    return all == null
        ? List.of()
        : all.stream()
            .filter(storedClaim -> storedClaim.claim().couponId().equals(couponId))
            .toList();
  }

  /** A buyer's claims that count toward a campaign's limits. */
  List<Claim> counted(String campaignId, String buyerId) {
    List<Claim> counted = new ArrayList<>();
    for (StoredClaim storedClaim : storedClaims.getOrDefault(buyerId, List.of())) {
      StockRow stock = stocks.get(storedClaim.claim().couponId());
      if (stock != null
          && campaignId.equals(stock.limitingCampaign())
          && ClaimRules.counts(storedClaim, stock)) {
        counted.add(storedClaim.claim());
      }
    }
    return counted;
  }

  /** The coupons of the claims that were read. */
  public Set<String> couponIds() {
    return couponIds;
  }

  /** The sum of the versions that were read. Any new claim or move among them raises it. */
  public long versions() {
    return versions;
  }
}
