package io.seckill.ledger.claims;

import io.seckill.ledger.claims.ClaimWriter.Assumptions;
import io.seckill.ledger.claims.NewClaims.OfCoupon;
import io.seckill.ledger.stock.StockRow;
import io.seckill.ledger.stock.StockRows;
import io.seckill.model.claim.StoredClaim;
import io.seckill.platform.sql.Database;
import io.seckill.platform.sql.Locking;
import io.seckill.platform.sql.Mark;
import io.seckill.platform.sql.Rows;
import io.seckill.platform.sql.Sql;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@link ClaimWriter#createIfUnchanged} on MySQL: one query of several statements. The check
 * follows the lock as a statement of its own, so it sees every earlier commit. A check that fails
 * sets {@code epoch} to NULL. The table refuses that, and the server runs no later statement.
 */
final class MysqlCommit {
  /**
   * LAST_INSERT_ID carries {@code made}, from before these claims, to the INSERT that follows. The
   * first line keeps MariaDB from seeking each buyer twice more to cost an index that it must use.
   */
  private static final String CHECK_AND_COUNT =
      """
      /*M! SET STATEMENT eq_range_index_dive_limit = 1 FOR */
      UPDATE stocks SET epoch = CASE WHEN epoch = ? AND coupon_version = ? AND direct_epoch = ? AND opens_at = ?
          AND sold + ? < total_stock AND (code_pool = 0 OR sold = ?) AND made >= ?
          AND least_wanted NOT BETWEEN 1 AND total_stock - sold
          AND %s THEN epoch END,
        sold = sold + ?, made = LAST_INSERT_ID(made) + ?
      WHERE coupon_id = ?""";

  private static final String INSERT =
      "INSERT INTO claims (" + ClaimRows.NEW.columnList() + ") VALUES ";

  private final NewClaims wins;
  private final List<Rows> companions;
  private final Assumptions assumed;
  private final boolean mayWait;

  MysqlCommit(NewClaims wins, List<Rows> companions, Assumptions assumed, boolean mayWait) {
    this.wins = wins;
    this.companions = companions;
    this.assumed = assumed;
    this.mayWait = mayWait;
  }

  Future<Boolean> run(Database database) {
    return database.transact(this::write).map(true);
  }

  private Future<?> write(Sql sql) {
    ClaimRows.noteMarks(sql, wins);
    List<String> couponIds = wins.byCoupon().stream().map(each -> each.stock.couponId()).toList();
    List<Future<?>> sent = new ArrayList<>();
    sent.add(StockRows.lockCampaigns(sql, assumed.campaigns(), Locking.waitOrFail(mayWait)));
    sent.add(StockRows.lockOnly(sql, couponIds, mayWait));
    boolean first = true;
    for (OfCoupon coupon : wins.byCoupon()) {
      sent.add(checkAndCount(sql, coupon, first));
      sent.add(insert(sql, coupon));
      first = false;
    }
    companions.forEach(rows -> sent.add(sql.write(rows)));
    sent.add(sql.commit());
    return Future.all(sent);
  }

  /** Only the first checks the buyers' claims, since each insert adds to them. */
  private Future<?> checkAndCount(Sql sql, OfCoupon coupon, boolean first) {
    StockRow stock = coupon.stock;
    Owners owners = assumed.owners();
    String buyersAndTime =
        first
            ? owners.sumOfVersions() + " = ? AND (" + sql.dialect().clockQuery() + ") < ?"
            : "TRUE";
    return sql.update(
        CHECK_AND_COUNT.formatted(buyersAndTime),
        Sql.joined(
            Sql.row(
                stock.epoch(),
                stock.couponVersion(),
                stock.epochs().directEpoch(),
                stock.epochs().opensAt(),
                coupon.units,
                coupon.soldBefore,
                sql.floor(Mark.Kind.WINS, stock.couponId())),
            first ? Sql.with(owners.args(), assumed.versions(), assumed.deadline()) : Sql.row(),
            Sql.row(coupon.units, coupon.claims.size(), stock.couponId())));
  }

  private Future<?> insert(Sql sql, OfCoupon coupon) {
    List<@Nullable Object> values = new ArrayList<>();
    int number = 0;
    for (StoredClaim claim : coupon.claims) {
      @Nullable Object[] row = ClaimRows.newRow(claim, coupon.stock, ++number, wins.now());
      values.add(Arrays.asList(row).subList(0, row.length - 1));
      values.add(number);
    }
    return sql.update(
        INSERT + String.join(",", Collections.nCopies(number, "(?,LAST_INSERT_ID()+?)")),
        values.toArray());
  }
}
