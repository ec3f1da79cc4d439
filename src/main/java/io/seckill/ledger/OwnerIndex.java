package io.seckill.ledger;

import static io.vertx.core.Future.succeededFuture;

import io.seckill.flow.Ticker;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * PostgreSQL's unique index of claims by buyer. Buyers come in no order, so a sale writes all over
 * it. It is therefore cut into parts by a hash of the coupon, and a sale touches only one. More
 * parts would slow a read of a buyer's claims on all coupons, which seeks in each.
 *
 * <p>A ledger from before migration V10 has an index in one piece. It serves every query too, and
 * release 0.1.0 needs it, so it is replaced only once that has gone, while selling goes on.
 */
public final class OwnerIndex {
  static final int PARTS = 8;

  private static final Logger LOG = LoggerFactory.getLogger(OwnerIndex.class);

  private static final String OLD =
      "SELECT 1 FROM pg_constraint WHERE conrelid = 'claims'::regclass AND conname = 'one_claim_per_key'";

  private static final String NEW =
      "SELECT 1 FROM pg_index WHERE indexrelid = to_regclass('claims_by_owner')";

  private static final String BUILDING =
      "SELECT 1 FROM pg_stat_progress_create_index WHERE datname = current_database()"
          + " AND relid = 'claims'::regclass";

  /**
   * One statement, so that no lock waits for this process. Claims queue behind it, so it gives up
   * soon.
   */
  private static final String DROP_OLD =
      """
      DO $$ BEGIN
        SET LOCAL lock_timeout = '100ms';
        ALTER TABLE claims DROP CONSTRAINT IF EXISTS one_claim_per_key;
        IF NOT EXISTS (%s AND indisvalid) THEN RAISE 'claims_by_owner is not ready'; END IF;
      END $$"""
          .formatted(NEW);

  /** Until then, a rollback needs nothing done to the index. */
  static final int QUIET_MINUTES = 60;

  private final Vertx vertx;
  private final Address address;
  private volatile boolean replaced;
  private int quietMinutes;

  public OwnerIndex(Vertx vertx, Ledger ledger) {
    this.vertx = vertx;
    address = ledger.database().address();
    replaced = !(address.dialect() instanceof Postgres);
  }

  static String part(String couponId) {
    return "(hashtext(" + couponId + ") & " + (PARTS - 1) + ")";
  }

  /** Begins once {@code oldGateways} has counted none for an hour. */
  public void replaceAfter(Supplier<Future<Long>> oldGateways) {
    Ticker.start(
        vertx,
        "Replacing the index of claims by buyer",
        Duration.ofMinutes(1),
        () -> replaced ? succeededFuture() : oldGateways.get().compose(this::minute));
  }

  Future<?> minute(long oldGateways) {
    quietMinutes = oldGateways > 0 ? 0 : quietMinutes + 1;
    return quietMinutes < QUIET_MINUTES
        ? succeededFuture()
        : address.primary().find(vertx, address).compose(this::inBackground);
  }

  /** It may take longer than any worker of Vert.x should. */
  private Future<?> inBackground(Address host) {
    Promise<Void> done = Promise.promise();
    Thread thread =
        new Thread(
            () -> {
              try {
                replaced = step(host);
                done.complete();
              } catch (SQLException | RuntimeException failure) {
                done.fail(failure);
              }
            },
            "owner-index");
    thread.setDaemon(true);
    thread.start();
    return done.future();
  }

  /**
   * Builds the new index, or else drops the old one, and answers whether all is done. Two instances
   * that build at once may fail, and one then starts again.
   */
  private static boolean step(Address host) throws SQLException {
    try (Connection connection = Migrations.connect(host);
        Statement sql = connection.createStatement()) {
      if (finds(sql, NEW + " AND indisvalid")) {
        if (finds(sql, OLD)) {
          sql.execute(DROP_OLD);
          LOG.info("The index of claims by buyer is replaced");
        }
        return true;
      }
      if (!finds(sql, BUILDING)) {
        if (!host.dialect().sharesSessions()) {
          sql.execute("SET statement_timeout = 0; SET lock_timeout = 0");
        }
        if (finds(sql, NEW + " AND NOT indisvalid")) {
          sql.execute("DROP INDEX CONCURRENTLY IF EXISTS claims_by_owner");
        }
        LOG.info("Building a new index of claims by buyer. Selling goes on meanwhile");
        sql.execute(
            "CREATE UNIQUE INDEX CONCURRENTLY claims_by_owner ON claims ("
                + part("coupon_id")
                + ", buyer_id, coupon_id, request_key)");
      }
      return false;
    }
  }

  private static boolean finds(Statement sql, String query) throws SQLException {
    try (ResultSet rows = sql.executeQuery(query)) {
      return rows.next();
    }
  }
}
