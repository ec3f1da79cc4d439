package io.seckill.line.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.seckill.ledger.claims.ClaimsByBuyer;
import io.seckill.ledger.claims.Owners;
import io.seckill.ledger.settle.EntryCounts;
import io.seckill.ledger.settle.OptimisticBatches;
import io.seckill.ledger.stock.StockRow;
import io.seckill.ledger.stock.StockRows;
import io.seckill.line.store.Entries.Answer;
import io.seckill.model.claim.Decision;
import io.seckill.platform.async.Failures;
import io.seckill.platform.problem.ErrorCode;
import io.seckill.platform.sql.BatchFaults;
import io.seckill.platform.sql.Database;
import io.seckill.platform.sql.Locking;
import io.seckill.platform.sql.Postgres;
import io.seckill.platform.sql.PostgresArrays;
import io.seckill.platform.sql.Rows;
import io.seckill.platform.sql.Sql;
import io.seckill.platform.sql.SqlRow;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How batches of entries are read, decided and written, for {@link OptimisticBatches}. All the
 * requests of a batch are for one coupon.
 */
final class EntryCommits
    implements OptimisticBatches.Kind<EntryCommits.OnCoupon, Answer, EntryBatch> {
  record OnCoupon(String couponId, Entries.Request request) {}

  private static final String INSERT = "INSERT INTO entries (" + EntryRow.NEW.columnList() + ") ";

  private final Database database;
  private final Clock clock;
  private final Failures failures;

  EntryCommits(Database database, Clock clock, Failures failures) {
    this.database = database;
    this.clock = clock;
    this.failures = failures;
  }

  @Override
  public EntryBatch guess(List<OnCoupon> requests, List<StockRow> lastSeen) {
    return decide(requests, lastSeen.get(0), new ClaimsByBuyer(List.of()), List.of());
  }

  /** Reads the row first, so that a refusal knows of every entry and claim from before it. */
  @Override
  public Future<OptimisticBatches.Reading<EntryBatch>> read(
      Sql sql, List<OnCoupon> requests, List<StockRow> lastSeen, Locking locking) {
    String couponId = requests.get(0).couponId();
    List<String> buyerIds = requests.stream().map(each -> each.request().buyerId()).toList();
    boolean allCoupons = lastSeen.stream().anyMatch(EntryCommits::hasCampaignLimits);
    // With one coupon there is nothing to go on with, so a locked row fails the batch.
    Future<StockRow> stock =
        StockRows.one(sql, couponId, locking == Locking.SKIP ? Locking.FAIL : locking);
    Future<List<EntryRow>> entries = EntryRow.of(sql, buyerIds, List.of(couponId));
    Future<ClaimsByBuyer> claims = ClaimsByBuyer.read(sql, buyerIds, couponId, allCoupons);
    OptimisticBatches.Reading<EntryBatch> reading =
        later -> {
          Future<ClaimsByBuyer> needed =
              hasCampaignLimits(stock.result()) == allCoupons
                  ? claims
                  : ClaimsByBuyer.read(later, buyerIds, couponId, !allCoupons);
          return needed.map(held -> decide(requests, stock.result(), held, entries.result()));
        };
    return Future.all(stock, entries, claims).map(reading);
  }

  private static boolean hasCampaignLimits(StockRow stock) {
    return stock.limitingCampaign() != null;
  }

  private EntryBatch decide(
      List<OnCoupon> requests, StockRow stock, ClaimsByBuyer claims, List<EntryRow> entries) {
    return new EntryBatch(
        Lists.transform(requests, OnCoupon::request), stock, claims, entries, clock.instant());
  }

  /** Other gateways' entries do not disturb the check. */
  @Override
  public boolean mayCommitOptimistically(
      Set<String> couponIds, List<StockRow> lastSeen, boolean contended) {
    return true;
  }

  /** {@link EntryCounts} has the check. A buyer who has entered meanwhile breaks a unique key. */
  @Override
  public Future<Boolean> commitIfUnchanged(EntryBatch batch, boolean contended, boolean mayWait) {
    return database
        .transact(sql -> lockCheckAndInsert(sql, batch, mayWait))
        .map(
            waiting -> {
              batch.waitingAtCommit(waiting);
              return true;
            })
        .recover(BatchFaults::missed);
  }

  /** Answers how many entries wait after the commit. */
  private static Future<Integer> lockCheckAndInsert(Sql sql, EntryBatch batch, boolean mayWait) {
    StockRow stock = batch.stock();
    String couponId = stock.couponId();
    IntSummaryStatistics quantities =
        batch.added().stream().mapToInt(EntryRow::quantity).summaryStatistics();
    Owners owners = Owners.of(sql.dialect(), batch.buyerIds(), couponId, hasCampaignLimits(stock));
    long versions = batch.claims().versions();
    Future<?> written =
        Future.all(
            StockRows.lockOnly(sql, List.of(couponId), mayWait),
            EntryCounts.addIfUnchanged(
                sql, stock, quantities, Entries.MAX_PER_COUPON, owners, versions),
            insert(sql, couponId, batch.added()));
    Future<List<Integer>> waiting =
        sql.select("SELECT waiting FROM stocks WHERE coupon_id = ?", SqlRow::integer, couponId);
    return Future.all(written, waiting, sql.commit()).map(all -> waiting.result().get(0));
  }

  /** Each number is counted back from the last one, which is the row's {@code entered} by now. */
  private static Future<?> insert(Sql sql, String couponId, List<EntryRow> entries) {
    int last = entries.get(entries.size() - 1).number();
    List<@Nullable Object> args = new ArrayList<>();
    if (sql.dialect() instanceof Postgres) {
      Rows rows =
          Rows.of(
              EntryRow.NEW, entries, entry -> Sql.with(entry.firstCells(), entry.number() - last));
      String columns = PostgresArrays.selectList(rows, args);
      args.add(couponId);
      return sql.update(
          INSERT + "SELECT " + columns + " + (SELECT entered FROM stocks WHERE coupon_id = ?)",
          args.toArray());
    }
    for (EntryRow entry : entries) {
      args.add(Arrays.asList(entry.firstCells()));
      args.add(last - entry.number());
    }
    String values = String.join(",", Collections.nCopies(entries.size(), "(?,LAST_INSERT_ID()-?)"));
    return sql.update(INSERT + "VALUES " + values, args.toArray());
  }

  @Override
  public Future<?> write(Sql sql, EntryBatch batch) {
    return batch.save(sql);
  }

  @Override
  public List<Answer> answers(EntryBatch batch) {
    return batch.answers();
  }

  @Override
  public Future<Answer> whenUnstorable(OnCoupon request, Throwable cause, boolean mayWait) {
    failures.failed(request.couponId(), cause);
    return succeededFuture(new Answer(null, new Decision.Refused(ErrorCode.INTERNAL)));
  }
}
