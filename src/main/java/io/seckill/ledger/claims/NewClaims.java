package io.seckill.ledger.claims;

import static java.util.Objects.requireNonNull;

import io.seckill.ledger.stock.StockRow;
import io.seckill.model.claim.Lifecycle.Moved;
import io.seckill.model.claim.Origin;
import io.seckill.model.claim.Step;
import io.seckill.model.claim.StoredClaim;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The claims that one transaction makes, for the {@link ClaimWriter}. Adding a claim counts it on
 * its coupon's row at once, so the next decision sees what is left.
 */
public final class NewClaims {
  /**
   * One coupon's new claims, in the order of their numbers. The counts are copied, since a later
   * batch may go on with the same row.
   */
  static final class OfCoupon {
    final StockRow stock;
    final List<StoredClaim> claims = new ArrayList<>();
    final int soldBefore;
    final long madeBefore;
    int units;

    OfCoupon(StockRow stock) {
      this.stock = stock;
      soldBefore = stock.sold();
      madeBefore = stock.made();
    }
  }

  private final Map<String, StockRow> stocks;
  private final Instant now;
  private final SortedMap<String, OfCoupon> byCoupon = new TreeMap<>();
  private final List<StoredClaim> all = new ArrayList<>();
  private final List<StoredClaim> changed = new ArrayList<>();
  private final List<Moved> history = new ArrayList<>();
  private final List<StockRow> soldOut = new ArrayList<>(0);
  private boolean codesReplaced;

  /** {@code stocks} has the row of every coupon that a claim may be on, by the coupon's id. */
  public NewClaims(Map<String, StockRow> stocks, Instant now) {
    this.stocks = stocks;
    this.now = now;
  }

  public NewClaims(StockRow stock, Instant now) {
    this(Map.of(stock.couponId(), stock), now);
  }

  /** Adds a buyer's win, or an imported claim. */
  public void add(StoredClaim claim) {
    StockRow stock = count(claim);
    if (stock.remaining() == 0 && !claim.imported()) {
      soldOut.add(stock);
    }
  }

  /**
   * Adds an operator's grant. An {@code extra} one brought its own units, so it does not sell the
   * coupon out.
   */
  public void addGrant(StoredClaim claim, Step first, boolean extra) {
    if (extra) {
      count(claim);
    } else {
      add(claim);
    }
    history.add(new Moved(claim, first));
  }

  /** Adds an imported claim that an order of the earlier system has locked or redeemed. */
  public void addSpent(StoredClaim claim, Moved spent) {
    count(claim);
    changed.add(spent.storedClaim());
    history.add(spent);
  }

  /** Adds a claim that takes over the units and the codes of an expired one. */
  public void addReissue(StoredClaim claim, StoredClaim expired, Step first) {
    count(claim);
    changed.add(expired.asReissued());
    history.add(new Moved(claim, first));
  }

  private StockRow count(StoredClaim claim) {
    String couponId = claim.claim().couponId();
    Origin origin = claim.claim().origin();
    OfCoupon own = byCoupon.get(couponId);
    if (own == null) {
      own = new OfCoupon(requireNonNull(stocks.get(couponId)));
      byCoupon.put(couponId, own);
      if (origin.byOperator()) {
        // The shelf knows neither these units nor their holders, so it must be loaded again.
        own.stock.epochs().raise();
      }
    }
    if (origin == Origin.REISSUE) {
      own.stock.countReissued();
    } else {
      own.stock.count(claim, now);
    }
    own.units = own.stock.sold() - own.soldBefore;
    own.claims.add(claim);
    all.add(claim);
    return own.stock;
  }

  /**
   * Gives each claim of {@link #all} the code that {@linkplain PickedCodes its commit picked}. The
   * claims in {@link #byCoupon} keep the guessed codes, so read only their ids afterwards.
   */
  void replaceCodes(List<String> picked) {
    for (int n = 0; n < all.size(); n++) {
      all.set(n, all.get(n).withCode(picked.get(n)));
    }
    codesReplaced = true;
  }

  /** Whether the claims were committed with other codes than they were added with. */
  public boolean codesReplaced() {
    return codesReplaced;
  }

  /** The claims in the order in which they were added. */
  public List<StoredClaim> all() {
    return all;
  }

  /** The coupons that have new claims, in the order of their ids, which is the order of locks. */
  Collection<OfCoupon> byCoupon() {
    return byCoupon.values();
  }

  Map<String, StockRow> stocks() {
    return stocks;
  }

  Instant now() {
    return now;
  }

  /** The claims whose rows must be updated once the new ones are inserted. */
  List<StoredClaim> changed() {
    return changed;
  }

  List<Moved> history() {
    return history;
  }

  /** The coupons whose last units these claims took. */
  List<StockRow> soldOut() {
    return soldOut;
  }
}
