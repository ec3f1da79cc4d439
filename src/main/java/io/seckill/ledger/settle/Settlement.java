package io.seckill.ledger.settle;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.seckill.ledger.claims.ClaimRules;
import io.seckill.ledger.claims.ClaimWriter;
import io.seckill.ledger.claims.ClaimsByBuyer;
import io.seckill.ledger.claims.NewClaims;
import io.seckill.ledger.claims.Owners;
import io.seckill.ledger.stock.Epochs;
import io.seckill.ledger.stock.StockRow;
import io.seckill.ledger.stock.StockRows;
import io.seckill.model.claim.Clearance;
import io.seckill.model.claim.Decision;
import io.seckill.model.claim.StoredClaim;
import io.seckill.model.claim.Ticket;
import io.seckill.platform.async.Lanes;
import io.seckill.platform.problem.ErrorCode;
import io.seckill.platform.sql.Dialect;
import io.seckill.platform.sql.Locking;
import io.seckill.platform.sql.Sql;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * One batch of tickets, decided in order by {@link ClaimRules} on one reading of the ledger. A
 * claim that the ledger already has is returned, so anyone may settle anything again.
 */
final class Settlement implements OptimisticBatches.Decided {
  /** {@code epoch} is that of the shelf which gave the ticket units, or {@link #DIRECT}. */
  record Request(String couponId, long epoch, Ticket ticket, Clearance clearance) {
    static final long DIRECT = -1;
  }

  /** What a batch is decided on. */
  record Reading(
      List<Request> requests,
      Map<String, StockRow> stocks,
      ClaimsByBuyer held,
      Set<String> campaigns) {
    /** Decides once the lists are checked, and the uploaded codes that it may give are at hand. */
    Future<Settlement> decide(Sql sql, UploadedCodes codes, Clock clock) {
      Future<ListCheck> lists = ListCheck.of(sql, requests, stocks.values());
      return Future.all(lists, codes.lendOrRead(sql, stocks.values(), requests))
          .map(
              read ->
                  new Settlement(
                      requests, stocks, held, campaigns, lists.result(), clock.instant()));
    }
  }

  static final Decision NOT_FOUND = new Decision.Refused(ErrorCode.NOT_FOUND);

  /**
   * The decision on a request whose campaign was not foreseen, or is locked by another transaction.
   */
  static final Decision UNDECIDED = new Decision.Failed(Lanes.LOCKED);

  private final Map<String, StockRow> stocks;
  private final ClaimsByBuyer held;
  private final Instant now;
  private final List<Decision> decisions = new ArrayList<>();
  private final NewClaims wins;
  private final List<Request> requests;
  private final Set<String> campaigns;
  private final ListCheck lists;
  private boolean needsLock;

  /**
   * A request whose coupon is not among {@code stocks} is refused as not found.
   *
   * @param campaigns the campaigns whose limits can be judged. If there are any, {@code held} has
   *     the buyers' claims on every coupon that counts toward those limits.
   */
  Settlement(
      List<Request> requests,
      Map<String, StockRow> stocks,
      ClaimsByBuyer held,
      Set<String> campaigns,
      ListCheck lists,
      Instant now) {
    this.lists = lists;
    this.stocks = stocks;
    this.held = held;
    this.campaigns = campaigns;
    this.now = now;
    this.requests = requests;
    wins = new NewClaims(stocks, now);
    for (Request request : requests) {
      StockRow stock = stocks.get(request.couponId());
      if (stock == null) {
        decisions.add(NOT_FOUND);
      } else {
        String campaign = stock.limitingCampaign();
        decisions.add(
            campaign == null || campaigns.contains(campaign) ? decide(request, stock) : UNDECIDED);
      }
    }
  }

  /** Reads the rows before the claims, so that a refusal knows of every holder from before it. */
  static Future<Reading> read(
      Sql sql, List<Request> requests, Set<String> campaigns, Locking locking) {
    Set<String> couponIds = couponIds(requests);
    Future<Set<String>> locked =
        locking == Locking.NONE
            ? succeededFuture(campaigns)
            : StockRows.lockCampaigns(sql, campaigns, locking);
    Future<Map<String, StockRow>> stocks = StockRows.read(sql, couponIds, locking);
    Owners owners = owners(sql.dialect(), requests, campaigns, couponIds);
    Future<ClaimsByBuyer> claims = ClaimsByBuyer.read(sql, owners, !campaigns.isEmpty());
    return Future.all(locked, stocks, claims)
        .map(read -> new Reading(requests, stocks.result(), claims.result(), locked.result()));
  }

  static Set<String> couponIds(List<Request> requests) {
    Set<String> couponIds = new HashSet<>();
    requests.forEach(request -> couponIds.add(request.couponId()));
    return couponIds;
  }

  /** {@code couponIds} are those of the requests, and any on which an earlier read found claims. */
  private static Owners owners(
      Dialect dialect, List<Request> requests, Set<String> campaigns, Set<String> couponIds) {
    List<String> buyerIds = Lists.transform(requests, each -> each.ticket().buyerId());
    if (!campaigns.isEmpty()) {
      return Owners.inCampaigns(dialect, buyerIds, campaigns, couponIds);
    }
    if (couponIds.size() == 1) {
      return Owners.of(dialect, buyerIds, requests.get(0).couponId(), false);
    }
    return Owners.of(
        dialect,
        Lists.transform(
            requests, each -> new Owners.Pair(each.ticket().buyerId(), each.couponId())));
  }

  private Decision decide(Request request, StockRow stock) {
    Ticket ticket = request.ticket();

    boolean direct = request.epoch() == Request.DIRECT;
    Decision decision =
        direct
            ? ClaimRules.direct(stock, held, ticket, now)
            : ClaimRules.fromShelf(
                stock, held.by(request.couponId(), ticket.buyerId()), ticket, request.epoch(), now);
    boolean judged = !(decision instanceof Decision.Repeated || decision instanceof Decision.Stale);
    // A shelf checks the clearance itself, and its epoch ends with the rules that it knows.
    if (direct && judged && !stock.accepts(request.clearance())) {
      return new Decision.Outdated();
    }
    if (decision instanceof Decision.Confirmed && lists.bars(request)) {
      // The shelf goes on selling. The reconciler finds that it is short, and loads it again.
      return new Decision.Refused(ErrorCode.NOT_ELIGIBLE);
    }
    if (decision instanceof Decision.Confirmed win) {
      held.add(win.storedClaim(), stock);
      wins.add(win.storedClaim());
      needsLock |= stock.remaining() == 0;
    } else if (decision instanceof Decision.Opening) {
      needsLock |= stock.epochs().opensAt() == Epochs.REOPENED;
    } else if (decision instanceof Decision.Refused && !direct) {
      // A ticket that breaks a rule proves its shelf wrong.
      stock.epochs().raise();
      needsLock = true;
      return new Decision.Stale();
    }
    return decision;
  }

  /**
   * One decision for each request, in order. Call it after the commit, which may pick the codes.
   */
  List<Decision> decisions() {
    if (!wins.codesReplaced()) {
      return decisions;
    }
    Map<UUID, StoredClaim> committed = Maps.uniqueIndex(wins.all(), win -> win.claim().id());
    UnaryOperator<StoredClaim> current = old -> committed.getOrDefault(old.claim().id(), old);
    return decisions.stream().map(decision -> withClaim(decision, current)).toList();
  }

  /**
   * Puts the committed claim into a decision. A repeat needs that too, since it may repeat a win of
   * this batch.
   */
  private static Decision withClaim(Decision decision, UnaryOperator<StoredClaim> current) {
    if (decision instanceof Decision.Confirmed win) {
      return new Decision.Confirmed(current.apply(win.storedClaim()));
    }
    return decision instanceof Decision.Repeated repeat
        ? new Decision.Repeated(current.apply(repeat.storedClaim()))
        : decision;
  }

  NewClaims wins() {
    return wins;
  }

  /** What must still hold at the commit, if the batch was decided without locks. */
  ClaimWriter.Assumptions assumptions(Dialect dialect, boolean soleSeller) {
    // The coupons of the claims that were read are named, since one may leave its campaign
    // meanwhile.
    Owners owners =
        owners(dialect, requests, campaigns, Sets.union(couponIds(requests), held.couponIds()));
    return new ClaimWriter.Assumptions(owners, held.versions(), deadline(), campaigns, soleSeller);
  }

  /**
   * The ledger's time from which the buyers must be checked against the lists again, or at which a
   * direct sale closes. It also keeps a stalled commit from storing holds that ran out meanwhile.
   */
  private long deadline() {
    long deadline = lists.holdsUntil();
    for (StockRow stock : stocks.values()) {
      Instant closesAt = stock.rules().closesAt();
      if (stock.direct() && closesAt != null && !stock.ended()) {
        deadline = Math.min(deadline, closesAt.toEpochMilli());
      }
    }
    return deadline;
  }

  @Override
  public Collection<StockRow> stocks() {
    return stocks.values();
  }

  @Override
  public int successes() {
    return wins.all().size();
  }

  @Override
  public boolean needsLock() {
    return needsLock;
  }

  @Override
  public boolean knewBuyers() {
    return held.versions() > 0;
  }
}
