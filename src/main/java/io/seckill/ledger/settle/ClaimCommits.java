package io.seckill.ledger.settle;

import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.seckill.ledger.claims.ClaimWriter;
import io.seckill.ledger.claims.ClaimsByBuyer;
import io.seckill.ledger.claims.PickedCodes;
import io.seckill.ledger.settle.Settlement.Request;
import io.seckill.ledger.stock.CodeSupply;
import io.seckill.ledger.stock.StockRow;
import io.seckill.ledger.stock.StockRows;
import io.seckill.model.claim.Decision;
import io.seckill.platform.sql.Database;
import io.seckill.platform.sql.Locking;
import io.seckill.platform.sql.Mysql;
import io.seckill.platform.sql.Sql;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How batches of tickets are read, decided and written, for {@link OptimisticBatches}. */
final class ClaimCommits implements OptimisticBatches.Kind<Request, Decision, Settlement> {
  /**
   * On MySQL an optimistic commit has statements for each coupon, which cost too much past this.
   */
  private static final int MAX_COUPONS_ON_MYSQL = 32;

  private static final int MAX_COUPONS_IN_CAMPAIGNS = 100_000;

  private final Database database;
  private final ClaimWriter writer;
  private final Clock clock;
  private final UploadedCodes codes = new UploadedCodes();

  /**
   * By coupon, its campaign if that has limits, as last seen. A request for which this is wrong is
   * left undecided, and goes again.
   */
  private final Map<String, String> campaignOf =
      Caffeine.newBuilder().maximumSize(MAX_COUPONS_IN_CAMPAIGNS).<String, String>build().asMap();

  ClaimCommits(Database database, ClaimWriter writer, Clock clock) {
    this.database = database;
    this.writer = writer;
    this.clock = clock;
  }

  /** The coupons of a campaign with limits share a lane, since they share its lock. */
  String laneOf(String couponId) {
    String campaign = campaignOf.get(couponId);
    return campaign == null ? couponId : "campaign " + campaign;
  }

  private Set<String> campaigns(Collection<String> couponIds) {
    Set<String> campaigns = new HashSet<>();
    for (String couponId : couponIds) {
      String campaign = campaignOf.get(couponId);
      if (campaign != null) {
        campaigns.add(campaign);
      }
    }
    return campaigns;
  }

  @Override
  public @Nullable Settlement guess(List<Request> requests, List<StockRow> lastSeen) {
    Instant now = clock.instant();
    ListCheck lists = ListCheck.trusting(requests);
    if (!lists.outlasts(now) || !codes.lend(lastSeen, requests)) {
      return null;
    }
    Map<String, StockRow> stocks = StockRows.byId(lastSeen);
    ClaimsByBuyer nobody = new ClaimsByBuyer(List.of());
    return new Settlement(requests, stocks, nobody, campaigns(stocks.keySet()), lists, now);
  }

  @Override
  public Future<OptimisticBatches.Reading<Settlement>> read(
      Sql sql, List<Request> requests, List<StockRow> lastSeen, Locking locking) {
    return Settlement.read(sql, requests, campaigns(Settlement.couponIds(requests)), locking)
        .map(reading -> later -> reading.decide(later, codes, clock));
  }

  /**
   * Any sale by another gateway takes the uploaded codes that a batch meant to give. The commit
   * would then miss, unless it can pick the codes itself.
   */
  @Override
  public boolean mayCommitOptimistically(
      Set<String> couponIds, List<StockRow> lastSeen, boolean contended) {
    if (contended && lastSeen.stream().anyMatch(stock -> stock.codes().uploaded())) {
      return couponIds.size() == 1 && PickedCodes.possible(database.dialect(), lastSeen);
    }
    return couponIds.size() <= MAX_COUPONS_ON_MYSQL || !(database.dialect() instanceof Mysql);
  }

  @Override
  public Future<Boolean> commitIfUnchanged(Settlement batch, boolean contended, boolean mayWait) {
    ClaimWriter.Assumptions assumed = batch.assumptions(database.dialect(), !contended);
    return writer.createIfUnchanged(database, batch.wins(), assumed, mayWait);
  }

  @Override
  public Future<?> write(Sql sql, Settlement batch) {
    return writer.create(sql, batch.wins());
  }

  @Override
  public List<Decision> answers(Settlement batch) {
    for (StockRow stock : batch.stocks()) {
      // The row is kept for the next guess. Only UploadedCodes keeps codes, within its bound.
      stock.codes().use(CodeSupply.Window.EMPTY);
      String campaign = stock.limitingCampaign();
      if (!Objects.equals(campaign, campaignOf.get(stock.couponId()))) {
        campaignOf.compute(stock.couponId(), (couponId, before) -> campaign);
      }
    }
    return batch.decisions();
  }

  /** A shelf has given units to this ticket. Ending its epoch has a new shelf sell them again. */
  @Override
  public Future<Decision> whenUnstorable(Request request, Throwable cause, boolean mayWait) {
    Future<?> ended =
        request.epoch() == Request.DIRECT
            ? succeededFuture()
            : database.transact(sql -> endEpoch(sql, request, mayWait));
    return ended.map(new Decision.Failed(cause));
  }

  private static Future<?> endEpoch(Sql sql, Request request, boolean mayWait) {
    return Future.all(
        StockRows.lockOnly(sql, List.of(request.couponId()), mayWait),
        sql.update(
            "UPDATE stocks SET epoch = epoch + 1 WHERE coupon_id = ? AND epoch = ?",
            request.couponId(),
            request.epoch()),
        sql.commit());
  }
}
