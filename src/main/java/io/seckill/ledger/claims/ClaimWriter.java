package io.seckill.ledger.claims;

import static com.google.common.base.Preconditions.checkArgument;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.seckill.ledger.stock.StockRow;
import io.seckill.ledger.stock.StockRows;
import io.seckill.model.claim.Claim;
import io.seckill.model.claim.Lifecycle.Moved;
import io.seckill.model.claim.Move;
import io.seckill.model.claim.StoredClaim;
import io.seckill.platform.sql.BatchFaults;
import io.seckill.platform.sql.Database;
import io.seckill.platform.sql.Pipeline;
import io.seckill.platform.sql.Postgres;
import io.seckill.platform.sql.Rows;
import io.seckill.platform.sql.Sql;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The only class through which claims are written. A claim's row never changes alone: its codes,
 * its history, its event and its coupon's counts change in the same transaction, and this class
 * remembers all of them.
 */
public final class ClaimWriter {
  /**
   * What a decision rests on beside its coupons' rows, if it was made without locks.
   *
   * @param owners the buyers whose claims were taken into account
   * @param versions the sum of those claims' versions
   * @param deadline the ledger's time, in milliseconds, from which the decision is too old
   * @param campaigns the campaigns whose limits were judged, and which must therefore be locked
   * @param soleSeller whether it is likely that no other gateway sells these coupons
   */
  public record Assumptions(
      Owners owners, long versions, long deadline, Set<String> campaigns, boolean soleSeller) {}

  private final EventAppender events;

  public ClaimWriter(EventAppender events) {
    this.events = events;
  }

  /** Writes new claims, and saves their coupons' rows. The caller holds the locks of those rows. */
  public Future<?> create(Sql sql, NewClaims claims) {
    ClaimRows.noteMarks(sql, claims);
    List<Future<?>> writes = new ArrayList<>();
    writes.add(sql.write(ClaimRows.numbered(claims)));
    writes.add(GivenCodes.release(sql, claims.changed()));
    companions(claims, claims.all()).forEach(rows -> writes.add(sql.write(rows)));
    writes.add(ClaimRows.update(sql, claims.changed()));
    writes.add(ClaimHistory.add(sql, claims.history()));
    writes.add(StockRows.save(sql, claims.stocks().values()));
    for (StockRow stock : claims.soldOut()) {
      int totalStock = stock.rules().totalStock();
      writes.add(
          events.appendSoldOut(
              sql, stock.couponId(), stock.campaignId(), totalStock, claims.now()));
    }
    return Future.all(writes);
  }

  /**
   * Commits buyers' wins that were decided without locks, in one round trip, so that no lock is
   * held while anything crosses the network. Answers false, and writes nothing, if a row is locked
   * or if anything that the decision rests on has changed.
   *
   * <p>The check decides nothing. It requires that:
   *
   * <ul>
   *   <li>the epoch, the terms, who decides, and the buyers' claims are as they were read;
   *   <li>units are left over, and nobody in line would be served by them;
   *   <li>the uploaded codes that were given are still the next ones, unless the commit {@linkplain
   *       PickedCodes picks them} itself;
   *   <li>the ledger has not gone back;
   *   <li>the deadline has not passed by the time that all the locks are held.
   * </ul>
   */
  public Future<Boolean> createIfUnchanged(
      Database database, NewClaims wins, Assumptions assumed, boolean mayWait) {
    boolean picksCodes =
        !assumed.soleSeller() && PickedCodes.possible(database.dialect(), wins.stocks().values());
    CommitCodes codes = picksCodes ? PickedCodes.BY_THE_STATEMENT : CommitCodes.AS_DECIDED;
    List<Rows> companions = companions(wins, codes.forEvents(wins.all()));
    Future<Boolean> committed =
        database.dialect() instanceof Postgres
            ? new PostgresCommit(wins, companions, assumed, mayWait, codes).run(database)
            : new MysqlCommit(wins, companions, assumed, mayWait).run(database);
    return committed.recover(BatchFaults::missed);
  }

  /**
   * As above, for a sole seller of a coupon outside any campaign's limits, behind earlier batches.
   */
  public Future<Boolean> createIfUnchanged(
      Database database, Pipeline pipeline, NewClaims wins, Assumptions assumed) {
    checkArgument(assumed.soleSeller() && assumed.campaigns().isEmpty());
    PostgresCommit commit =
        new PostgresCommit(
            wins, companions(wins, wins.all()), assumed, true, CommitCodes.AS_DECIDED);
    return pipeline
        .send(sql -> commit.write(sql, database.fenceTable()))
        .recover(BatchFaults::missed);
  }

  /**
   * The rows of other tables that go with new claims: their codes and their events. {@code
   * claimsForEvents} are the same claims, perhaps with slots in place of their codes.
   */
  private List<Rows> companions(NewClaims claims, List<StoredClaim> claimsForEvents) {
    List<StoredClaim> announced = new ArrayList<>(claimsForEvents);
    announced.removeIf(StoredClaim::imported);
    return List.of(
        GivenCodes.rows(claims.all()),
        events.rowsOfMove(Move.CONFIRM, announced, campaignsIn(claims.stocks()), claims.now()));
  }

  private static Function<Claim, @Nullable String> campaignsIn(Map<String, StockRow> stocks) {
    return claim -> requireNonNull(stocks.get(claim.couponId())).campaignId();
  }

  /**
   * Writes moves of claims whose locks the caller holds. If a claim ends, this also locks its
   * coupon, so call it last before the commit.
   *
   * @param stocks the coupons' rows as the moves were judged by them
   */
  public Future<?> move(
      Sql sql, List<Moved> moves, Map<String, StockRow> stocks, Instant now, boolean mayWait) {
    Map<UUID, StoredClaim> latest = new LinkedHashMap<>();
    moves.forEach(moved -> latest.put(moved.storedClaim().claim().id(), moved.storedClaim()));
    List<StoredClaim> dead =
        latest.values().stream().filter(stored -> stored.claim().status().dead()).toList();
    // The order of Move puts a refund before the cancel that follows it.
    Map<Move, List<StoredClaim>> byMove =
        moves.stream()
            .collect(
                groupingBy(
                    moved -> moved.step().move(),
                    TreeMap::new,
                    mapping(Moved::storedClaim, toList())));
    List<Future<?>> writes = new ArrayList<>();
    writes.add(ClaimRows.update(sql, latest.values()));
    writes.add(ClaimHistory.add(sql, moves));
    writes.add(Releases.add(sql, dead));
    byMove.forEach(
        (move, alike) ->
            writes.add(sql.write(events.rowsOfMove(move, alike, campaignsIn(stocks), now))));
    writes.add(countDead(sql, dead, stocks, mayWait));
    return Future.all(writes);
  }

  /**
   * Waits for the first coupon's lock only. Waiting for a second would stop the first one's sale.
   */
  private static Future<?> countDead(
      Sql sql, List<StoredClaim> dead, Map<String, StockRow> stocks, boolean mayWait) {
    Map<String, List<StoredClaim>> byCoupon =
        dead.stream()
            .collect(groupingBy(stored -> stored.claim().couponId(), TreeMap::new, toList()));
    List<Future<?>> writes = new ArrayList<>();
    byCoupon.forEach(
        (couponId, own) -> {
          writes.add(StockRows.lockOnly(sql, List.of(couponId), mayWait && writes.isEmpty()));
          writes.add(StockRows.countDead(sql, requireNonNull(stocks.get(couponId)), own));
        });
    return Future.all(writes);
  }

  /**
   * Gives claims to a pseudonym, and answers how many there were. Each claim's own id becomes its
   * key, since front ends make keys from the buyer's id. The epoch ends, because the shelf has the
   * old id and may have a claim that is not settled. The caller holds the coupon's lock.
   */
  public Future<Integer> pseudonymise(
      Sql sql, StockRow stock, List<UUID> claimIds, String pseudonym) {
    stock.epochs().raise();
    String update =
        "UPDATE claims SET buyer_id = ?, request_key = CASE WHEN request_key IS NOT NULL THEN %s END WHERE id IN (?)"
            .formatted(sql.dialect() instanceof Postgres ? "id::text" : "HEX(id)");
    return StockRows.save(sql, List.of(stock))
        .compose(
            saved ->
                claimIds.isEmpty() ? succeededFuture(0) : sql.update(update, pseudonym, claimIds));
  }
}
