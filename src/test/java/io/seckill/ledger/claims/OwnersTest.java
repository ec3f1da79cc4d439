package io.seckill.ledger.claims;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.seckill.ledger.Jdbc;
import io.seckill.ledger.Ledger;
import io.seckill.ledger.Ledgers;
import io.seckill.ledger.stock.IndexPart;
import io.seckill.model.claim.Ticket;
import io.seckill.model.coupon.Tally;
import io.seckill.platform.sql.Dialect;
import io.seckill.platform.sql.SqlRow;
import io.seckill.testing.Databases;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(VertxExtension.class)
class OwnersTest {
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
            Owners.of(dialect, buyers.stream().map(id -> new Owners.Pair(id, "sale")).toList()),
            Owners.inCampaigns(dialect, buyers, Set.of("fair"), Set.of("sale")),
            Owners.anywhere(dialect, buyers),
            Owners.among(dialect, buyers, List.of("sale", "other")))) {
      String explain = postgres ? "EXPLAIN SELECT " : "EXPLAIN FORMAT=JSON SELECT ";
      List<String> plan =
          ledger
              .database()
              .autoCommit(
                  sql -> sql.select(explain + owners.sumOfVersions(), SqlRow::text, owners.args()))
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
    assertThat(Jdbc.run(url, "SELECT DISTINCT " + IndexPart.OF_ROW + " FROM claims"))
        .hasSize(IndexPart.COUNT);
    assertThat(ledger.claimReads().of("ann", null).await()).hasSize(30);
  }

  private int sell(String... buyers) {
    Ticket[] tickets = Stream.of(buyers).map(id -> Ticket.mint(id, "", 1)).toArray(Ticket[]::new);
    return ledger.settle(Ledgers.ticketBatch(coupon, tickets)).await().size();
  }
}
