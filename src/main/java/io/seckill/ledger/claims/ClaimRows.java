package io.seckill.ledger.claims;

import static io.seckill.ledger.claims.ClaimColumn.BUYER_ID;
import static io.seckill.ledger.claims.ClaimColumn.CLAIMED_AT;
import static io.seckill.ledger.claims.ClaimColumn.CODES;
import static io.seckill.ledger.claims.ClaimColumn.COUPON_ID;
import static io.seckill.ledger.claims.ClaimColumn.COUPON_VERSION;
import static io.seckill.ledger.claims.ClaimColumn.EXPIRED_AT;
import static io.seckill.ledger.claims.ClaimColumn.HOLD_UNTIL;
import static io.seckill.ledger.claims.ClaimColumn.ID;
import static io.seckill.ledger.claims.ClaimColumn.ORDER_ID;
import static io.seckill.ledger.claims.ClaimColumn.ORIGIN;
import static io.seckill.ledger.claims.ClaimColumn.QUANTITY;
import static io.seckill.ledger.claims.ClaimColumn.REDEEMED_AT;
import static io.seckill.ledger.claims.ClaimColumn.REISSUED;
import static io.seckill.ledger.claims.ClaimColumn.REQUEST_KEY;
import static io.seckill.ledger.claims.ClaimColumn.RESTOCKED;
import static io.seckill.ledger.claims.ClaimColumn.SPEND_BY;
import static io.seckill.ledger.claims.ClaimColumn.STATUS;
import static io.seckill.ledger.claims.ClaimColumn.VERSION;

import com.google.common.base.Joiner;
import io.seckill.ledger.stock.StockRow;
import io.seckill.model.claim.Claim;
import io.seckill.model.claim.Origin;
import io.seckill.model.claim.Status;
import io.seckill.model.claim.StoredClaim;
import io.seckill.platform.sql.Mark;
import io.seckill.platform.sql.Rows;
import io.seckill.platform.sql.Sql;
import io.seckill.platform.sql.SqlRow;
import io.seckill.platform.sql.Table;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The {@code claims} table, to and from {@link StoredClaim}s. */
public final class ClaimRows {
  public static final long QUARTER_MILLIS = Duration.ofMinutes(15).toMillis();

  /** {@code number} comes last, so that a statement can add to it. */
  static final Table NEW =
      Table.of(
          "claims",
          ClaimColumn.declared(ClaimColumn.OF_NEW)
              + ", part int, committed_at bigint, number bigint");

  private static final Table MOVED =
      Table.of("claims", ClaimColumn.declared(ClaimColumn.OF_MOVED)).replacingBy("id");

  private static final int COLUMNS = ClaimColumn.values().length;

  public static final String CELLS =
      Joiner.on(", ").join(ClaimColumn.values())
          + ", (SELECT valid_until FROM stocks WHERE stocks.coupon_id = claims.coupon_id)";
  private static final String SELECT = "SELECT " + CELLS + " FROM claims ";

  private ClaimRows() {}

  public static Future<List<StoredClaim>> where(
      Sql sql, String condition, @Nullable Object... args) {
    return sql.select(SELECT + "WHERE " + condition, ClaimRows::read, args);
  }

  /** The claims whose ids {@code idQuery} selects, in id order. */
  public static Future<List<StoredClaim>> named(Sql sql, String idQuery, Object... args) {
    return sql.select(idQuery, SqlRow::uuid, args)
        .compose(
            ids ->
                ids.isEmpty()
                    ? Future.succeededFuture(List.of())
                    : where(sql, "id IN (?) ORDER BY id", ids));
  }

  /** A coupon's claims in id order. {@code andAlso} narrows them, or is empty. */
  public static Future<List<StoredClaim>> page(
      Sql sql, String couponId, UUID after, String andAlso, int limit) {
    return sql.select(
        SELECT + couponPage(sql, false) + andAlso + " ORDER BY coupon_id, id LIMIT ?",
        ClaimRows::read,
        couponId,
        after,
        couponId,
        limit);
  }

  public static Future<List<StoredClaim>> of(Sql sql, Owners owners) {
    return sql.select("SELECT " + CELLS + " FROM " + owners.from(), ClaimRows::read, owners.args());
  }

  public static Future<List<StoredClaim>> of(Sql sql, Owners owners, int limit) {
    return of(sql, new Owners(owners.from() + " LIMIT ?", Sql.with(owners.args(), limit)));
  }

  /** Has the instance remember each coupon's last claim, once it is committed. */
  static void noteMarks(Sql sql, NewClaims claims) {
    for (NewClaims.OfCoupon coupon : claims.byCoupon()) {
      UUID last = coupon.claims.get(coupon.claims.size() - 1).claim().id();
      sql.note(
          new Mark(
              Mark.Kind.WINS,
              coupon.stock.couponId(),
              coupon.madeBefore + coupon.claims.size(),
              last));
    }
  }

  /** The rows of new claims, each with its place in its coupon's count of claims. */
  static Rows numbered(NewClaims claims) {
    return newRows(claims, coupon -> coupon.madeBefore);
  }

  /** As {@link #numbered}, for a statement that adds the count which it finds to each number. */
  static Rows numberedFromOne(NewClaims claims) {
    return newRows(claims, coupon -> 0);
  }

  private static Rows newRows(NewClaims claims, ToLongFunction<NewClaims.OfCoupon> countBefore) {
    List<@Nullable Object[]> rows = new ArrayList<>(claims.all().size());
    for (NewClaims.OfCoupon coupon : claims.byCoupon()) {
      long number = countBefore.applyAsLong(coupon);
      for (StoredClaim claim : coupon.claims) {
        rows.add(newRow(claim, coupon.stock, ++number, claims.now()));
      }
    }
    return new Rows(NEW, rows);
  }

  static @Nullable Object[] newRow(StoredClaim claim, StockRow stock, long number, Instant now) {
    return Sql.with(
        ClaimColumn.row(ClaimColumn.OF_NEW, claim),
        stock.part(),
        committedAt(claim.claim(), now),
        number);
  }

  /**
   * Reports count a claim on the day of its commit. That time is stored only where nothing else
   * tells it: for a reissue, and for a win that stayed pending into a later quarter of an hour. An
   * imported claim's id tells it.
   */
  private static @Nullable Long committedAt(Claim claim, Instant now) {
    long millis = now.toEpochMilli();
    boolean late = claim.claimedAt().toEpochMilli() < millis - millis % QUARTER_MILLIS;
    boolean stored = claim.origin() == Origin.REISSUE || (late && claim.origin() != Origin.IMPORT);
    return stored ? millis : null;
  }

  static Future<Void> update(Sql sql, Collection<StoredClaim> storedClaims) {
    return sql.write(
        MOVED, storedClaims, storedClaim -> ClaimColumn.row(ClaimColumn.OF_MOVED, storedClaim));
  }

  public static StoredClaim read(SqlRow row) {
    Status status = Status.of(STATUS.in(row).text());
    Instant holdUntil = HOLD_UNTIL.in(row).timeOrNull();
    String codes = CODES.in(row).textOrNull();
    Claim claim =
        new Claim(
            ID.in(row).uuid(),
            COUPON_ID.in(row).text(),
            BUYER_ID.in(row).text(),
            QUANTITY.in(row).integer(),
            status,
            CLAIMED_AT.in(row).time(),
            VERSION.in(row).integer(),
            COUPON_VERSION.in(row).bigint(),
            Origin.of(ORIGIN.in(row).text()),
            expiresAt(row, status, holdUntil),
            ORDER_ID.in(row).textOrNull(),
            REDEEMED_AT.in(row).timeOrNull(),
            codes == null ? null : List.of(codes.split("\n")));
    return new StoredClaim(
        claim,
        REQUEST_KEY.in(row).textOrNull(),
        holdUntil,
        RESTOCKED.in(row).flag(),
        SPEND_BY.in(row).timeOrNull(),
        REISSUED.in(row).flag());
  }

  private static @Nullable Instant expiresAt(
      SqlRow row, Status status, @Nullable Instant holdUntil) {
    Instant expiredAt = EXPIRED_AT.in(row).timeOrNull();
    return expiredAt != null
        ? expiredAt
        : StoredClaim.expiry(status, holdUntil, row.at(COLUMNS).timeOrNull());
  }

  /**
   * Follows {@code FROM claims}, and seeks in the coupon's index. Its arguments are the coupon, the
   * last id read, and the coupon again.
   */
  public static String couponPage(Sql sql, boolean backwards) {
    return sql.dialect().seek("claims_by_coupon", "coupon_id", "id", backwards);
  }
}
