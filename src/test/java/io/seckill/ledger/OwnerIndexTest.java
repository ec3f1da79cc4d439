package io.seckill.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.seckill.coupon.Tally;
import io.seckill.coupon.Ticket;
import io.seckill.dev.PgBouncer;
import io.seckill.dev.SqlServer;
import io.seckill.testing.Databases;
import io.seckill.testing.Servers;
import io.seckill.testing.Shop;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(VertxExtension.class)
class OwnerIndexTest {
  private static final String INDEXES =
      "SELECT indexrelid::regclass || ' ' || indisvalid FROM pg_index"
          + " WHERE indrelid = 'claims'::regclass AND indisunique AND NOT indisprimary";

  private static final String AS_RELEASED =
      "DROP INDEX claims_by_owner;"
          + "ALTER TABLE claims ADD CONSTRAINT one_claim_per_key UNIQUE (buyer_id, coupon_id, request_key)";

  private Vertx vertx;
  private String url;
  private Ledger ledger;
  private Tally coupon;

  private void open(Vertx given, Databases kind) {
    vertx = given;
    url = kind.create();
    ledger = Ledgers.open(vertx, url, new SimpleMeterRegistry());
    coupon = Ledgers.put(ledger, "sale", "\"totalStock\": 100000");
  }

  @AfterEach
  void close() {
    ledger.close().await();
  }

  @Test
  void theReleasesIndexIsReplacedOnceTheReleaseHasGoneAndStopsNoSale(Vertx given)
      throws SQLException {
    open(given, Databases.POSTGRESQL);
    String definition = "SELECT pg_get_indexdef('claims_by_owner'::regclass)";
    List<String> migrated = Jdbc.run(url, definition);
    Jdbc.run(url, AS_RELEASED);
    assertThat(sell("ann")).isOne();
    OwnerIndex tooEarly = afterQuietMinutes(OwnerIndex.QUIET_MINUTES - 1);
    tooEarly.minute(1).await();
    tooEarly.minute(0).await();
    assertThat(Jdbc.run(url, INDEXES)).containsExactly("one_claim_per_key true");

    try (Connection other = SqlServer.connect(url)) {
      other.setAutoCommit(false);
      other.createStatement().execute("UPDATE claims SET version = version");
      Jdbc.run(url, "ALTER DATABASE " + Jdbc.name(url) + " SET lock_timeout = 1");
      Future<?> building = replace();
      Shop.eventually(() -> assertThat(Jdbc.run(url, INDEXES)).contains("claims_by_owner false"));
      assertThat(sell("bob")).isOne();
      replace().await();
      Jdbc.run(url, "SELECT pg_terminate_backend(pid) FROM pg_stat_progress_create_index");
      assertThatThrownBy(building::await).hasMessageContaining("terminating");
      assertThat(Jdbc.run(url, INDEXES)).contains("one_claim_per_key true");
    }
    Shop.eventually(
        () -> {
          replace().await();
          assertThat(Jdbc.run(url, INDEXES)).containsExactly("claims_by_owner true");
        });
    assertThat(Jdbc.run(url, definition)).isEqualTo(migrated);
    assertThat(ledger.holdings().of("ann", null).await()).hasSize(1);
    assertThat(sell("bob")).isZero();
  }

  @Test
  void aReaderKeepsTheOldIndexAndNotTheSaleWaiting(Vertx given) throws SQLException {
    open(given, Databases.POSTGRESQL);
    Jdbc.run(url, AS_RELEASED);
    try (Connection backup = SqlServer.connect(url)) {
      backup.setAutoCommit(false);
      backup.createStatement().execute("LOCK claims IN ACCESS SHARE MODE");
      replace().await();
      assertThatThrownBy(() -> replace().await(20, TimeUnit.SECONDS))
          .hasMessageContaining("lock timeout");
      assertThat(sell("ann")).isOne();
    }
  }

  @Test
  void itIsReplacedThroughAPoolerInTransactionMode(Vertx given) {
    open(given, Databases.POSTGRESQL);
    Jdbc.run(url, AS_RELEASED);
    try (PgBouncer pooler = new PgBouncer(Servers.newFolder(), url, "transaction", 2)) {
      pooler.start();
      ledger.close().await();
      ledger = Ledgers.open(vertx, pooler.url(), new SimpleMeterRegistry());
      replace().compose(built -> replace()).await();
      assertThat(Jdbc.run(url, INDEXES)).containsExactly("claims_by_owner true");
    }
  }

  /** The statistics and the plans are from when the table was empty. */
  @ParameterizedTest
  @EnumSource(Databases.class)
  void everyLookUpSeeksEachBuyer(Databases kind, Vertx given) {
    open(given, kind);
    boolean postgres = kind == Databases.POSTGRESQL;
    Jdbc.run(url, postgres ? "VACUUM ANALYZE claims" : "ANALYZE TABLE claims");
    List<String> buyers = IntStream.range(0, 300).mapToObj(n -> "buyer-" + n).toList();
    sell(buyers.toArray(String[]::new));
    Dialect dialect = ledger.database().dialect();
    for (Owners owners :
        List.of(
            Owners.of(dialect, buyers, "sale", false),
            Owners.anywhere(dialect, buyers),
            Owners.among(dialect, buyers, List.of("sale", "other")))) {
      String explain = postgres ? "EXPLAIN SELECT " : "EXPLAIN FORMAT=JSON SELECT ";
      List<String> plan =
          ledger
              .database()
              .autoCommit(
                  sql -> sql.select(explain + owners.sumOfVersions(), Cells::text, owners.args()))
              .await();
      assertThat(String.join("\n", plan))
          .containsPattern(
              postgres ? "Index Cond: .*hashtext.*buyer_id = " : "\"key\": \"one_claim_per_key\"");
    }
  }

  @Test
  void aBuyersClaimsAreFoundInEveryPart(Vertx given) {
    open(given, Databases.POSTGRESQL);
    for (int n = 0; n < 30; n++) {
      coupon = Ledgers.put(ledger, "sale-" + n, "\"totalStock\": 1");
      sell("ann");
    }
    assertThat(Jdbc.run(url, "SELECT DISTINCT " + OwnerIndex.part("coupon_id") + " FROM claims"))
        .hasSize(OwnerIndex.PARTS);
    assertThat(ledger.holdings().of("ann", null).await()).hasSize(30);
  }

  private int sell(String... buyers) {
    Ticket[] tickets = Stream.of(buyers).map(id -> Ticket.mint(id, "", 1)).toArray(Ticket[]::new);
    return ledger.settle(Ledgers.handout(coupon, tickets)).await().size();
  }

  private Future<?> replace() {
    return afterQuietMinutes(OwnerIndex.QUIET_MINUTES - 1).minute(0);
  }

  private OwnerIndex afterQuietMinutes(int minutes) {
    OwnerIndex index = new OwnerIndex(vertx, ledger);
    IntStream.range(0, minutes).forEach(minute -> index.minute(0).await());
    return index;
  }
}
