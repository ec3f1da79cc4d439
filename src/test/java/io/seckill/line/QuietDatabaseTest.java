package io.seckill.line;

import static io.seckill.testing.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.sale.Sales;
import io.seckill.testing.Answer;
import io.seckill.testing.Instance;
import io.seckill.testing.Shop;
import io.vertx.core.Future;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Refusals and buyers' own reads cost few statements, and still tell holders and entrants the
 * truth.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class QuietDatabaseTest {
  private static final String TIER = "X-User-Tier";
  private static final String GOLD = "\"groups\": [\"gold\"]";
  private static final String NO_RECLAIM = "\"reclaim\": false";
  private static final String WAITLIST = "\"waitlist\": true";

  private final Shop shop = new Shop("SECKILL_PREHEAT_ENABLED=false");
  private final Instance gateway = shop.start();

  @AfterAll
  void close() {
    shop.close();
  }

  @Test
  void buyersWhoMayNotClaimAreRefusedQuietly() {
    List<String> coupons =
        List.of(
            gateway.coupon(5, GOLD),
            gateway.coupon(5, "\"challenge\": true"),
            gateway.coupon(
                5,
                "\"startsAt\": \"2099-01-01T00:00:00Z\"",
                "\"earlyAccess\": {\"groups\": [\"vip\"], \"startsAt\": \"2020-01-01T00:00:00Z\"}"));

    assertQuiet(
        i -> gateway.click(coupons.get(i % 3), "b" + i, ""),
        "403 not_eligible",
        "403 challenge_required",
        "409 not_started");
  }

  @Test
  void whileTheSaleIsClosedOnlyItsHoldersAreLookedUp() throws SQLException {
    String coupon = gateway.coupon(1, GOLD);
    Answer won = gateway.claim(coupon, "ann", TIER, "gold");
    List<Future<Answer>> strangers = new ArrayList<>();
    Future<Answer> retry;

    try (Connection other = shop.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("LOCK TABLE claims");
      eventually(
          () -> {
            strangers.add(gateway.click(coupon, "b" + strangers.size(), ""));
            assertThat(strangers)
                .anyMatch(click -> click.succeeded() && click.result().status() == 403);
          });
      retry = gateway.insist(coupon, "ann", "");
      other.rollback();
    }

    assertThat(retry.await().json()).isEqualTo(won.json());
  }

  /** Half of the coupons are sold out. {@code reclaim: false} makes a coupon sell directly. */
  @Test
  void winnersOfCouponsThatSellDirectlyAskAgainQuietly() {
    List<String> coupons =
        IntStream.range(0, 4).mapToObj(n -> gateway.coupon(1 + n % 2, NO_RECLAIM)).toList();
    coupons.forEach(coupon -> assertThat(gateway.claim(coupon, "ann").status()).isEqualTo(201));
    // These retries outlast the 50 ms after a win, in which batches are not spaced.
    shop.crowd(240, 24, i -> gateway.click(coupons.get(i % 4), "ann", "")).await();

    assertQuiet(i -> gateway.click(coupons.get(i % 4), "ann", ""), "200");
  }

  @Test
  void whileWinnersAskAgainOtherRequestsGetTheirOwnAnswers() {
    String coupon = gateway.coupon(2, NO_RECLAIM);
    Answer won = gateway.claim(coupon, "ann");
    Runnable retries =
        () ->
            assertThat(shop.crowd(48, 8, i -> gateway.click(coupon, "ann", "")).await())
                .extracting(Answer::json)
                .containsOnly(won.json());

    retries.run();
    assertThat(gateway.click(coupon, "ann", "{\"quantity\": 2}").await().brief())
        .isEqualTo("422 idempotency_mismatch");
    assertThat(gateway.claim(coupon, "ann", "Idempotency-Key", "second").brief())
        .isEqualTo("409 limit_reached");
    retries.run();
    assertThat(gateway.claim(coupon, "bo").status()).isEqualTo(201);
  }

  @Test
  void entriesOnCouponsWithoutALineAreRefusedQuietly() {
    List<String> coupons = Stream.generate(() -> gateway.coupon(5)).limit(8).toList();

    assertQuiet(i -> gateway.enter(coupons.get(i % 8), "b" + i, 1), "409 no_line");
  }

  @Test
  void entriesWhileUnitsAreLeftAreRefusedQuietly() {
    String coupon = gateway.coupon(5, WAITLIST);

    assertQuiet(i -> gateway.enter(coupon, "b" + i, 1), "409 no_line");
  }

  @Test
  void anEntrantKeepsTheirEntryOnceTheWaitlistIsSwitchedOff() {
    String coupon = gateway.coupon(0, WAITLIST);
    String entry = gateway.enter(coupon, "ann", 1).await().text("id");

    gateway.admin("PATCH", "/coupons/" + coupon, "{\"waitlist\": false}");

    assertThat(gateway.enter(coupon, "ann", 1).await().text("id")).isEqualTo(entry);
    assertThat(gateway.enter(coupon, "bo", 1).await().brief()).isEqualTo("409 no_line");
  }

  /** One entrant has won, one waits, and the other readers have nothing. */
  @Test
  void buyersReadTheirOwnEntriesAndClaimsQuietly() {
    gateway.admin("PUT", "/campaigns/fair", "{\"title\": \"Fair\"}");
    String coupon = gateway.coupon(0, WAITLIST, "\"campaignId\": \"fair\"");
    gateway.enter(coupon, "b0", 1).await();
    gateway.enter(coupon, "b1", 1).await();
    gateway.admin("PATCH", "/coupons/" + coupon, "{\"totalStock\": 1}");
    eventually(() -> assertThat(gateway.entry(coupon, "b0").has("claim")).isTrue());

    for (String path :
        List.of(
            "/v1/coupons/" + coupon + "/entries",
            "/v1/claims?include=coupons",
            "/v1/claims?include=terms&spendable=true",
            "/v1/campaigns/fair/mine")) {
      assertQuiet(i -> gateway.send("GET", path, "", "X-User-Id", "b" + i % 4), "200");
    }
  }

  private void assertQuiet(IntFunction<Future<Answer>> request, String... expected) {
    Sales.assertQuiet(
        gateway,
        () ->
            assertThat(shop.crowd(120, 24, request).await())
                .extracting(Answer::brief)
                .containsOnly(expected));
  }
}
