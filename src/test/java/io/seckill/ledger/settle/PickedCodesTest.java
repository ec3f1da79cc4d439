package io.seckill.ledger.settle;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.seckill.ledger.Jdbc;
import io.seckill.ledger.Ledger;
import io.seckill.ledger.Ledgers;
import io.seckill.ledger.claims.ClaimEventFormat;
import io.seckill.model.claim.Claim;
import io.seckill.model.claim.Decision;
import io.seckill.model.claim.Ticket;
import io.seckill.model.coupon.ClaimCodes;
import io.seckill.platform.json.Json;
import io.seckill.testing.Databases;
import io.seckill.testing.Instance;
import io.seckill.testing.Shop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Two gateways sell a coupon with uploaded codes in turn, so neither can foresee its next code. */
class PickedCodesTest {
  private static final int LAST_ROUND = 7;

  /** One batch is larger than a row of events, and each text has signs that SQL's format reads. */
  private static final List<Integer> BATCHES = List.of(1, 2, 3, 1, 600, 5, 2, 1);

  private static final List<String> CODES =
      IntStream.range(0, 700).mapToObj(n -> "50%s-%1$s-\\'" + n).toList();

  @Test
  void buyersRowsAndEventsAllHaveTheCodesInTheOrderOfTheirUpload() {
    String url = Databases.POSTGRESQL.create();
    try (Shop shop = new Shop("SECKILL_DATABASE_URL=" + url)) {
      String coupon = couponWithCodes(shop);
      List<SimpleMeterRegistry> metrics =
          List.of(new SimpleMeterRegistry(), new SimpleMeterRegistry());
      List<Ledger> ledgers =
          metrics.stream().map(own -> Ledgers.open(shop.vertx(), url, own)).toList();
      ledgers.get(0).tallies().keepDirect(coupon, Duration.ofMinutes(1)).await();

      List<Claim> won = new ArrayList<>();
      for (int round = 0; round < LAST_ROUND; round++) {
        won.addAll(sell(ledgers.get(round % 2), coupon, round));
      }
      Counter statements = metrics.get(1).counter("seckill.ledger.statements");
      double before = statements.count();
      won.addAll(sell(ledgers.get(1), coupon, LAST_ROUND));

      assertThat(statements.count() - before).as("begin, lock, write and commit").isLessThan(5);
      assertThat(won).flatMap(Claim::codes).isEqualTo(CODES.subList(0, won.size()));
      assertThat(
              Jdbc.run(
                  url,
                  "SELECT concat_ws(' ', number, id, codes, digest) FROM claims JOIN given_codes ON claim_id = id ORDER BY number"))
          .isEqualTo(IntStream.range(0, won.size()).mapToObj(n -> row(n + 1, won.get(n))).toList());
      assertThat(Ledgers.eventsForKafka(ledgers.get(0)))
          .isEqualTo(won.stream().map(claim -> ClaimEventFormat.eventOf(claim, null)).toList());
      assertThat(Jdbc.run(url, "SELECT row_id FROM event_log WHERE body_length <> length(body)"))
          .isEmpty();
      ledgers.forEach(ledger -> ledger.close().await());
    }
  }

  @Test
  void aRepeatInTheSameBatchHasThePickedCodeAndNotTheGuessedOne() {
    String url = Databases.POSTGRESQL.create();
    try (Shop shop = new Shop("SECKILL_DATABASE_URL=" + url)) {
      String coupon = couponWithCodes(shop);
      Ledger ledger = Ledgers.open(shop.vertx(), url, new SimpleMeterRegistry());
      ledger.tallies().keepDirect(coupon, Duration.ofMinutes(1)).await();
      Settlement decided = decide(ledger, coupon, "ann", "ann");
      ledger
          .settlements()
          .sell(coupon, List.of(Ticket.mint("bob", "", 1)), Ledgers.CURRENT)
          .await();

      assertThat(Uncommitted.commit(ledger, decided, false)).isTrue();

      Decision.Confirmed win = (Decision.Confirmed) decided.decisions().get(0);
      assertThat(win.storedClaim().claim().codes()).containsExactly(CODES.get(1));
      assertThat(decided.decisions().get(1)).isEqualTo(new Decision.Repeated(win.storedClaim()));
      ledger.close().await();
    }
  }

  /** The coupon never has a shelf, so its first sale waits for no lease. */
  private static String couponWithCodes(Shop shop) {
    Instance gateway = shop.start();
    String coupon = gateway.coupon(0, "\"codes\": \"uploaded\"", "\"reclaim\": false");
    gateway.admin("POST", "/coupons/" + coupon + "/codes", Json.text(Map.of("codes", CODES)));
    gateway.stop().await();
    return coupon;
  }

  /** Decides one direct request for each of these buyers, and commits nothing. */
  private static Settlement decide(Ledger ledger, String coupon, String... buyers) {
    List<Settlement.Request> requests =
        Stream.of(buyers)
            .map(buyer -> Ticket.mint(buyer, "", 1))
            .map(
                ticket ->
                    new Settlement.Request(
                        coupon, Settlement.Request.DIRECT, ticket, Ledgers.CURRENT))
            .toList();
    return Uncommitted.decide(ledger, requests);
  }

  /**
   * In some rounds the first buyer clicks twice, and the repeat must have the same code. After such
   * a round a gateway sends no pipeline, so its miss in the next round tells it that another
   * gateway sells too.
   */
  private static List<Claim> sell(Ledger ledger, String coupon, int round) {
    List<Ticket> tickets = new ArrayList<>();
    for (int n = 0; n < BATCHES.get(round); n++) {
      tickets.add(Ticket.mint("100%s-" + round + "-" + n, "", 1));
    }
    boolean twice = round < 2 || round == 5;
    if (twice) {
      tickets.add(Ticket.mint(tickets.get(0).buyerId(), "", 1));
    }
    List<Decision> decisions = ledger.settlements().sell(coupon, tickets, Ledgers.CURRENT).await();
    List<Decision.Confirmed> wins =
        decisions.stream().limit(BATCHES.get(round)).map(Decision.Confirmed.class::cast).toList();
    if (twice) {
      assertThat(decisions).last().isEqualTo(new Decision.Repeated(wins.get(0).storedClaim()));
    }
    return wins.stream().map(win -> win.storedClaim().claim()).toList();
  }

  private static String row(int number, Claim claim) {
    String code = claim.codes().get(0);
    return String.join(" ", "" + number, "" + claim.id(), code, "" + ClaimCodes.digest(code));
  }
}
