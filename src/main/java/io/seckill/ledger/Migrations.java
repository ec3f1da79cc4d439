package io.seckill.ledger;

import static io.vertx.core.Future.failedFuture;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.output.MigrateResult;

/** Brings a database's tables up to date. It blocks. */
final class Migrations {
  /** The tables that they make. */
  static final List<String> TABLES =
      List.of(
          "coupons",
          "revisions",
          "edit_sequence",
          "stocks",
          "claims",
          "moves",
          "releases",
          "outbox",
          "relay_lease",
          "interests",
          "preheats",
          "preheat_runs");

  private static final int TRIES = 4;
  private static final long PAUSE_MILLIS = 300;

  private Migrations() {}

  /**
   * Flyway locks while it migrates, but not while it creates its history. So of instances that
   * start together on a new database, one may have to try again.
   */
  static Future<MigrateResult> run(Vertx vertx, Address address) {
    return run(vertx, address, TRIES);
  }

  private static Future<MigrateResult> run(Vertx vertx, Address address, int tries) {
    return vertx
        .executeBlocking(() -> flyway(address).migrate(), false)
        .recover(
            cause ->
                tries > 1 && cause instanceof FlywayException
                    ? vertx.timer(PAUSE_MILLIS).compose(later -> run(vertx, address, tries - 1))
                    : failedFuture(cause));
  }

  private static Flyway flyway(Address address) {
    return Flyway.configure()
        .dataSource(
            address.dialect().jdbcUrl(address),
            address.server().getUser(),
            address.server().getPassword())
        .locations("classpath:io/seckill/ledger/" + address.dialect().name())
        // The schema may hold a shop's other tables, and their own migrations.
        .table("seckill_migrations")
        .baselineOnMigrate(true)
        .baselineVersion("0")
        .load();
  }
}
