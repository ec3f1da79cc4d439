package io.seckill.ledger.claims;

import io.seckill.ledger.claims.ClaimWriter.Assumptions;
import io.seckill.ledger.claims.NewClaims.OfCoupon;
import io.seckill.ledger.stock.StockRow;
import io.seckill.ledger.stock.StockRows;
import io.seckill.platform.sql.Database;
import io.seckill.platform.sql.Locking;
import io.seckill.platform.sql.Mark;
import io.seckill.platform.sql.PostgresArrays;
import io.seckill.platform.sql.Rows;
import io.seckill.platform.sql.Sql;
import io.seckill.platform.sql.SqlRow;
import io.seckill.platform.sql.Table;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@link ClaimWriter#createIfUnchanged} on PostgreSQL: one statement that locks, checks and writes.
 * Every write selects from {@code passed}, which has a row only if the check holds. So a miss is an
 * empty answer and not an error.
 *
 * <p>A statement does not see claims that commit while it waits for a lock. A sole seller therefore
 * requires an exact value of each coupon's count {@code made}. PostgreSQL tests that condition on
 * the row that the statement sees, and again on the row that it has locked, which proves that there
 * are no such claims. Where other gateways sell too, an earlier statement takes the locks, and the
 * count may be higher.
 */
final class PostgresCommit {
  /**
   * The schema's fence comes first, so that it is the first table to be opened. OFFSET keeps the
   * other conditions from being tested before the lock, and CASE keeps the clock from being read
   * before the last lock. The update finds its values by position, since a join would keep the plan
   * that suited a shop's first few coupons, and scan all of them.
   */
  private static final String CHECK_AND_COUNT =
      """
      WITH fence AS (SELECT FROM %s),
      passed AS (
        SELECT array_agg(made ORDER BY place) AS made
        FROM (SELECT generate_series(1, ?::int) AS place, %s) assumed (place, %s),
          LATERAL (SELECT * FROM stocks WHERE coupon_id = a_id AND made BETWEEN a_least_made AND a_most_made
            OFFSET 0 %s) locked
        WHERE epoch = a_epoch AND coupon_version = a_version AND direct_epoch = a_direct AND opens_at = a_opens
          AND sold + a_units < total_stock AND (code_pool = 0 OR sold = a_sold)
          AND least_wanted NOT BETWEEN 1 AND total_stock - sold
        HAVING CASE WHEN count(*) = ?::int THEN %s = ? AND (%s) < ? END),
      counted AS (
        UPDATE stocks SET (sold, made) = (
          SELECT sold + (?::int[])[place], made + (?::int[])[place]
          FROM (SELECT array_position(?::text[], coupon_id) AS place OFFSET 0) position)
        WHERE coupon_id IN (?) AND EXISTS (SELECT FROM passed))""";

  /**
   * Checks and counts a batch of one coupon, which is the usual case. Without arrays of coupons,
   * the server sets it up faster, which gives about 5% more wins. Its conditions must stay the same
   * as those of {@link #CHECK_AND_COUNT}.
   */
  private static final String CHECK_AND_COUNT_ONE =
      """
      WITH fence AS (SELECT FROM %s),
      passed AS (
        UPDATE stocks SET sold = sold + ?, made = made + ?
        WHERE coupon_id = ? AND epoch = ? AND coupon_version = ? AND direct_epoch = ? AND opens_at = ?
          AND sold + ? < total_stock AND (code_pool = 0 OR sold = COALESCE(?, sold)) AND made BETWEEN ? AND ?
          AND least_wanted NOT BETWEEN 1 AND total_stock - sold
          AND (SELECT %s = ? AND (%s) < ? FROM (SELECT FROM stocks WHERE coupon_id = ? OFFSET 0 %s) locked)
        RETURNING made - ? AS made%s)""";

  private static final Table ASSUMED =
      Table.of(
          "assumed",
          """
          a_id text, a_epoch bigint, a_version bigint, a_direct bigint, a_opens bigint, a_units int,
          a_sold int, a_least_made bigint, a_most_made bigint""");

  private final NewClaims wins;
  private final List<Rows> companions;
  private final Assumptions assumed;
  private final boolean mayWait;
  private final CommitCodes codes;
  private final List<String> couponIds = new ArrayList<>();
  private final StringBuilder statement = new StringBuilder(4096);
  private final List<@Nullable Object> args = new ArrayList<>(64);

  PostgresCommit(
      NewClaims wins,
      List<Rows> companions,
      Assumptions assumed,
      boolean mayWait,
      CommitCodes codes) {
    this.wins = wins;
    this.companions = companions;
    this.assumed = assumed;
    this.mayWait = mayWait;
    this.codes = codes;
    wins.byCoupon().forEach(coupon -> couponIds.add(coupon.stock.couponId()));
  }

  Future<Boolean> run(Database database) {
    return assumed.soleSeller() && assumed.campaigns().isEmpty()
        ? database.autoCommit(sql -> write(sql, database.fenceTable()))
        : database.transact(sql -> lockAndWrite(sql, database.fenceTable()));
  }

  private Future<Boolean> lockAndWrite(Sql sql, String fenceTable) {
    Future<?> campaigns =
        StockRows.lockCampaigns(sql, assumed.campaigns(), Locking.waitOrFail(mayWait));
    Future<?> coupons =
        assumed.soleSeller()
            ? Future.succeededFuture()
            : StockRows.lockOnly(sql, couponIds, mayWait);
    Future<Boolean> written = write(sql, fenceTable);
    return Future.all(campaigns, coupons, written, sql.commit()).map(all -> written.result());
  }

  Future<Boolean> write(Sql sql, String fenceTable) {
    if (couponIds.size() == 1) {
      checkAndCountOne(sql, fenceTable);
    } else {
      checkAndCount(sql, fenceTable);
    }
    insertClaims();
    for (Rows rows : companions) {
      if (!rows.isEmpty()) {
        insert(rows.table(), PostgresArrays.selectList(rows, args));
      }
    }
    statement.append(' ').append(codes.answer());
    return sql.select(statement.toString(), SqlRow::text, args.toArray())
        .map(answer -> !answer.isEmpty() && noteWritten(sql, answer));
  }

  private boolean noteWritten(Sql sql, List<String> answer) {
    codes.written(wins, answer);
    ClaimRows.noteMarks(sql, wins);
    return true;
  }

  private void checkAndCountOne(Sql sql, String fenceTable) {
    OfCoupon coupon = wins.byCoupon().iterator().next();
    Collections.addAll(args, coupon.units, coupon.claims.size());
    Collections.addAll(args, assumedOf(sql, coupon));
    Collections.addAll(args, assumed.owners().args());
    Collections.addAll(
        args, assumed.versions(), assumed.deadline(), couponIds.get(0), coupon.claims.size());
    statement.append(
        CHECK_AND_COUNT_ONE.formatted(
            fenceTable,
            assumed.owners().sumOfVersions(),
            sql.dialect().clockQuery(),
            Locking.waitOrSkip(mayWait).clause(sql),
            codes.alsoReturned(coupon, args)));
  }

  private void checkAndCount(Sql sql, String fenceTable) {
    args.add(couponIds.size());
    String coupons =
        PostgresArrays.selectList(
            Rows.of(ASSUMED, wins.byCoupon(), each -> assumedOf(sql, each)), args);
    args.add(couponIds.size());
    Collections.addAll(args, assumed.owners().args());
    List<Integer> units = new ArrayList<>();
    List<Integer> claims = new ArrayList<>();
    for (OfCoupon coupon : wins.byCoupon()) {
      units.add(coupon.units);
      claims.add(coupon.claims.size());
    }
    Collections.addAll(
        args, assumed.versions(), assumed.deadline(), units, claims, couponIds, couponIds);
    statement.append(
        CHECK_AND_COUNT.formatted(
            fenceTable,
            coupons,
            ASSUMED.columnList(),
            Locking.waitOrSkip(mayWait).clause(sql),
            assumed.owners().sumOfVersions(),
            sql.dialect().clockQuery()));
  }

  private @Nullable Object[] assumedOf(Sql sql, OfCoupon coupon) {
    StockRow stock = coupon.stock;
    return Sql.row(
        stock.couponId(),
        stock.epoch(),
        stock.couponVersion(),
        stock.epochs().directEpoch(),
        stock.epochs().opensAt(),
        coupon.units,
        codes.requiredSold(coupon),
        Math.max(coupon.madeBefore, sql.floor(Mark.Kind.WINS, stock.couponId())),
        assumed.soleSeller() ? coupon.madeBefore : Long.MAX_VALUE);
  }

  /** Claims are numbered on from the count that the lock found, whoever has sold meanwhile. */
  private void insertClaims() {
    String columns = PostgresArrays.selectList(ClaimRows.numberedFromOne(wins), args);
    if (couponIds.size() == 1) {
      insert(ClaimRows.NEW, columns + " + made");
      return;
    }
    List<Integer> places = new ArrayList<>(wins.all().size());
    int place = 0;
    for (OfCoupon coupon : wins.byCoupon()) {
      places.addAll(Collections.nCopies(coupon.claims.size(), ++place));
    }
    args.add(places);
    insert(ClaimRows.NEW, columns + " + made[unnest(?::int[])]");
  }

  private void insert(Table table, String selectList) {
    statement
        .append(", new_")
        .append(table.name())
        .append(" AS (INSERT INTO ")
        .append(table.name());
    statement.append(" (").append(table.columnList()).append(") ");
    statement.append(codes.newRows(table, selectList)).append(')');
  }
}
