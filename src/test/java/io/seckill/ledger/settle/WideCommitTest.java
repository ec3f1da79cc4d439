package io.seckill.ledger.settle;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.seckill.ledger.Jdbc;
import io.seckill.ledger.Ledger;
import io.seckill.ledger.Ledgers;
import io.seckill.model.claim.Ticket;
import io.seckill.model.coupon.Tally;
import io.seckill.platform.sql.SqlRow;
import io.seckill.testing.Databases;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(VertxExtension.class)
class WideCommitTest {
  @ParameterizedTest
  @EnumSource(Databases.class)
  void oneCommitCarriesManyCouponsAndNumbersEachOnesClaims(Databases kind, Vertx vertx) {
    String url = kind.create();
    Ledger ledger = Ledgers.open(vertx, url, new SimpleMeterRegistry());
    List<Tally> coupons =
        IntStream.range(0, 3)
            .mapToObj(n -> Ledgers.put(ledger, UUID.randomUUID().toString(), "\"totalStock\": 5"))
            .toList();
    List<Settlement.Request> requests = new ArrayList<>();
    for (String buyer : List.of("ann", "bob")) {
      coupons.forEach(
          each ->
              requests.add(
                  new Settlement.Request(
                      each.couponId(), each.epoch(), Ticket.mint(buyer, "", 1), Ledgers.CURRENT)));
    }
    Settlement decided = Uncommitted.decide(ledger, requests);
    for (int n = 1; n < 3; n++) {
      ledger.settle(Ledgers.ticketBatch(coupons.get(n), Ticket.mint("cy", "", 1))).await();
    }
    ledger.settle(Ledgers.ticketBatch(coupons.get(2), Ticket.mint("dee", "", 1))).await();

    assertThat(Uncommitted.commit(ledger, decided, false)).isTrue();
    assertThat(coupons)
        .map(
            each ->
                Jdbc.run(
                    url,
                    "SELECT number FROM claims WHERE coupon_id = '"
                        + each.couponId()
                        + "' ORDER BY 1"))
        .containsExactly(List.of("1", "2"), List.of("1", "2", "3"), List.of("1", "2", "3", "4"));
    ledger.close().await();
  }

  /** A commit of many coupons with their events is about this long. */
  @Test
  void aLongStatementStaysPreparedOnPostgresql(Vertx vertx) {
    Ledger ledger = Ledgers.open(vertx, Databases.POSTGRESQL.create(), new SimpleMeterRegistry());
    String longOne = "SELECT ?::text || '" + "x".repeat(4000) + "'";
    String count = "SELECT count(*) FROM pg_prepared_statements WHERE length(statement) > 4000";

    List<Long> prepared =
        ledger
            .database()
            .transact(
                sql ->
                    sql.select(longOne, SqlRow::text, "y")
                        .compose(ran -> sql.select(count, SqlRow::bigint)))
            .await();

    assertThat(prepared).containsExactly(1L);
    ledger.close().await();
  }
}
