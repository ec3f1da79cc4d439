package io.seckill.ledger;

import io.seckill.coupon.Claim;
import io.seckill.coupon.Holding;
import io.seckill.coupon.Status;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The {@code claims} table, to and from {@link Holding}s. */
final class ClaimRows {
  /** A new claim, and its place in its coupon's count of claims. */
  record Numbered(Holding holding, long number) {
    @Nullable Object[] row() {
      return Sql.with(unnumbered(), number);
    }

    @Nullable Object[] unnumbered() {
      List<String> codes = holding.claim().codes();
      return Sql.with(ClaimRows.row(holding), codes == null ? null : String.join("\n", codes));
    }
  }

  /** What a claim has from the start, in the order of {@link #row}. */
  private static final String COLUMNS =
      """
      id uuid, coupon_id text, buyer_id text, request_key text, quantity int, claimed_at bigint,
      coupon_version bigint, hold_until bigint, imported boolean, spend_by bigint""";

  /** {@code number} comes last: a flight adds to it. */
  static final Table NEW = Table.of("claims", COLUMNS + ", codes text, number bigint");

  private static final Table MOVED =
      Table.of(
              "claims",
              COLUMNS
                  + ", status text, version int, order_id text, redeemed_at bigint, restocked boolean, reissued boolean, expired_at bigint")
          .replacingBy("id");
  static final String CELLS =
      "codes, "
          + MOVED.columnList()
          + ", (SELECT valid_until FROM stocks WHERE stocks.coupon_id = claims.coupon_id)"
          + ", CASE WHEN status = 'expired' AND expired_at IS NULL THEN (SELECT moved_at FROM moves WHERE claim_id = claims.id AND moves.version = claims.version) END";
  private static final String SELECT = "SELECT " + CELLS + " FROM claims ";

  private ClaimRows() {}

  static Future<List<Holding>> where(Sql sql, String condition, @Nullable Object... args) {
    return sql.select(SELECT + "WHERE " + condition, ClaimRows::read, args);
  }

  /** A coupon's claims in id order. {@code andAlso} narrows them, or is empty. */
  static Future<List<Holding>> page(
      Sql sql, String couponId, UUID after, String andAlso, int limit) {
    return sql.select(
        SELECT + sql.dialect().couponPage() + andAlso + " ORDER BY coupon_id, id LIMIT ?",
        ClaimRows::read,
        couponId,
        after,
        couponId,
        limit);
  }

  static Future<List<Holding>> of(Sql sql, Owners owners) {
    return sql.select("SELECT " + CELLS + " FROM " + owners.from(), ClaimRows::read, owners.args());
  }

  static Future<List<Holding>> of(Sql sql, Owners owners, int limit) {
    return of(sql, new Owners(owners.from() + " LIMIT ?", Sql.with(owners.args(), limit)));
  }

  static Future<Void> insert(Sql sql, List<Numbered> claims) {
    return Future.all(sql.write(NEW, claims, Numbered::row), GivenCodes.add(sql, claims))
        .mapEmpty();
  }

  static Future<Void> update(Sql sql, List<Holding> holdings) {
    return sql.write(
        MOVED,
        holdings,
        holding -> {
          Claim claim = holding.claim();
          return Sql.with(
              row(holding),
              claim.status().text(),
              claim.version(),
              claim.orderId(),
              Cells.millis(claim.redeemedAt()),
              holding.restocked(),
              holding.reissued(),
              claim.status() == Status.EXPIRED ? Cells.millis(claim.expiresAt()) : null);
        });
  }

  static @Nullable Object[] row(Holding holding) {
    Claim claim = holding.claim();
    return Sql.row(
        claim.id(),
        claim.couponId(),
        claim.buyerId(),
        holding.key(),
        claim.quantity(),
        claim.claimedAt().toEpochMilli(),
        claim.couponVersion(),
        Cells.millis(holding.holdUntil()),
        holding.imported(),
        Cells.millis(holding.spendBy()));
  }

  static Holding read(Cells row) {
    String codes = row.textOrNull();
    UUID id = row.uuid();
    String couponId = row.text();
    String buyerId = row.text();
    String key = row.textOrNull();
    int quantity = row.integer();
    Instant claimedAt = row.time();
    long couponVersion = row.bigint();
    Instant holdUntil = row.timeOrNull();
    boolean imported = row.flag();
    Instant spendBy = row.timeOrNull();
    Status status = Status.of(row.text());
    int version = row.integer();
    String orderId = row.textOrNull();
    Instant redeemedAt = row.timeOrNull();
    boolean restocked = row.flag();
    boolean reissued = row.flag();
    Instant expiredAt = row.timeOrNull();
    Instant due = Holding.expiry(status, holdUntil, row.timeOrNull());
    // Schema V2's code did not note the time. It was no later than the move, whatever was edited
    // since.
    Instant movedAt = row.timeOrNull();
    Instant expiresAt =
        expiredAt != null
            ? expiredAt
            : movedAt != null && (due == null || movedAt.isBefore(due)) ? movedAt : due;
    Claim claim =
        new Claim(
            id,
            couponId,
            buyerId,
            quantity,
            status,
            claimedAt,
            version,
            couponVersion,
            expiresAt,
            orderId,
            redeemedAt,
            codes == null ? null : List.of(codes.split("\n")));
    return new Holding(claim, key, holdUntil, restocked, imported, spendBy, reissued);
  }
}
