package io.seckill.edge;

import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.testing.Answer;
import io.seckill.testing.Instance;
import io.seckill.testing.Shop;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Three gateways on one Redis. A rate of 0.001 a second makes a count independent of speed. */
class TokenBucketsTest {
  private static final String FORWARDED = "X-Forwarded-For";

  private static Shop shop;
  private static List<Instance> gateways;
  private static Instance first;

  @BeforeAll
  static void open() {
    shop =
        new Shop(
            "SECKILL_LIMITS_ENABLED=true",
            "SECKILL_REDIS_TIMEOUT=30s",
            "SECKILL_LIMITS_BUYER_SLOW_PER_SECOND=0.001",
            "SECKILL_LIMITS_BUYER_SLOW_BURST=10");
    gateways = List.of(shop.start(), shop.start(), shop.start());
    first = gateways.get(0);
  }

  @AfterAll
  static void close() {
    shop.close();
  }

  @ParameterizedTest
  @CsvSource({"unheard-of, 5, 10", "vip, 20, 40"})
  void aBuyerWhoFloodsThreeGatewaysGetsTheirTiersAllowanceOnce(String tier, int rate, int burst) {
    String coupon = soldOut();
    long start = System.nanoTime();
    // Only between refusals is the bucket known to be in use, however slow the answers are.
    double firstRefusal = Double.MAX_VALUE;
    double lastRefusal = 0;
    int admitted = 0;

    for (int click = 0; lastRefusal - firstRefusal < 2.5 && secondsSince(start) < 60; click++) {
      double sent = secondsSince(start);
      Answer answer = gateways.get(click % 3).click(coupon, tier, "", "X-User-Tier", tier).await();
      if (answer.status() == 429) {
        firstRefusal = Math.min(firstRefusal, secondsSince(start));
        lastRefusal = sent;
      } else {
        admitted++;
      }
    }

    double least = burst + rate * (lastRefusal - firstRefusal);
    double most = burst + rate * secondsSince(start);
    assertThat((double) admitted).isBetween(least * 0.9 - 1, most * 1.1);
  }

  @Test
  void aBurstSpreadOverThreeGatewaysIsOneBurst() {
    String coupon = soldOut();

    assertThat(admitted(30, click -> slow(gateways.get(click % 3), coupon, "spread")))
        .isEqualTo(10);
  }

  @Test
  void aBucketEmptiedOnOneGatewayIsEmptyOnTheOthers() throws InterruptedException {
    String coupon = soldOut();
    assertThat(admitted(12, click -> slow(first, coupon, "mover"))).isEqualTo(10);

    // An announcement cannot be seen without spending the token that it is about.
    Thread.sleep(1000);

    assertThat(admitted(6, click -> slow(gateways.get(click % 3), coupon, "mover"))).isZero();
  }

  @Test
  void retryAfterSaysWhenTheNextRequestGetsThrough() throws InterruptedException {
    String coupon = soldOut("\"buyer\": {\"default\": {\"perSecond\": 0.5, \"burst\": 1}}");
    Answer answer;
    do {
      answer = first.click(coupon, "ann", "").await();
    } while (answer.status() != 429);
    int seconds = Integer.parseInt(answer.headers().get("Retry-After"));

    Thread.sleep(seconds * 1000L);

    assertThat(answer.brief()).isEqualTo("429 rate_limited");
    assertThat(seconds).isBetween(1, 2);
    assertThat(first.click(coupon, "ann", "").await().status()).isNotEqualTo(429);
  }

  @Test
  void aRefusedFloodLeavesTheTokensOfItsAddressAndOfTheCoupon() {
    String coupon = soldOut(never("address", 15) + ", " + never("coupon", 15));

    assertThat(admitted(200, click -> slow(first, coupon, "script"))).isEqualTo(10);
    assertThat(admitted(8, buyer -> slow(first, coupon, "neighbour" + buyer))).isEqualTo(5);
  }

  @Test
  void aForgedForwardedForDoesNotDodgeTheAddressesBucket() {
    String coupon = soldOut(never("address", 3));
    Instance exposed = shop.start("SECKILL_TRUSTED_PROXIES=none");

    assertThat(admitted(9, n -> from(first, coupon, "198.51.100." + n + ", 192.0.2.7")))
        .isEqualTo(3);
    assertThat(admitted(9, n -> from(exposed, coupon, "198.51.100." + n))).isEqualTo(3);
    assertThat(admitted(9, n -> from(first, coupon, "2001:db8::" + n))).isEqualTo(3);
    assertThat(admitted(9, n -> from(first, coupon, "2001:db8:1:" + n + "::1"))).isEqualTo(9);
  }

  @Test
  void aCouponsAdmissionRateCanChangeWhileItIsOnSale() {
    String coupon = soldOut(never("coupon", 4));
    assertThat(admitted(9, n -> from(gateways.get(n % 3), coupon, "192.0.2." + n))).isEqualTo(4);

    assertThat(first.admin("PATCH", "/coupons/" + coupon, "{\"limits\": null}").status())
        .isEqualTo(200);

    Shop.eventually(
        () ->
            assertThat(admitted(9, n -> from(gateways.get(n % 3), coupon, "192.0.2." + n)))
                .isEqualTo(9));
  }

  @Test
  void aRehearsalFromOneMachineGetsThroughTheDefaults() {
    String coupon = soldOut();

    List<Answer> answers =
        shop.crowd(1500, 64, click -> first.click(coupon, "rehearsal" + click / 3, "")).await();

    assertThat(answers).extracting(Answer::status).doesNotContain(429);
  }

  /** Returns once every gateway knows of it, and so of its limits. */
  private static String soldOut(String... limits) {
    String coupon =
        first.coupon(1, "\"soldStock\": 1, \"limits\": {" + String.join("", limits) + "}");
    Shop.eventually(() -> assertThat(gateways).allMatch(gateway -> knows(gateway, coupon)));
    return coupon;
  }

  /** A read of one's own claims draws on none of the coupon's buckets. */
  private static boolean knows(Instance gateway, String coupon) {
    String path = "/v1/coupons/" + coupon + "/claims";
    return gateway.get(path, "X-User-Id", "b" + System.nanoTime()).status() == 200;
  }

  private static String never(String bucket, int burst) {
    return "\"%s\": {\"perSecond\": 0.001, \"burst\": %d}".formatted(bucket, burst);
  }

  private static Answer slow(Instance gateway, String coupon, String buyer) {
    return gateway.click(coupon, buyer, "", "X-User-Tier", "slow", FORWARDED, "192.0.2.1").await();
  }

  private static Answer from(Instance gateway, String coupon, String forwardedFor) {
    return gateway.click(coupon, "b" + System.nanoTime(), "", FORWARDED, forwardedFor).await();
  }

  private static long admitted(int clicks, IntFunction<Answer> click) {
    return IntStream.range(0, clicks).filter(n -> click.apply(n).status() != 429).count();
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }
}
