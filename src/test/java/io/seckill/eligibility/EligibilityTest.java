package io.seckill.eligibility;

import static io.seckill.testing.Promises.EDIT_SPREADS;
import static io.seckill.testing.Promises.within;
import static io.seckill.testing.Shop.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.sale.Sales;
import io.seckill.testing.Answer;
import io.seckill.testing.Databases;
import io.seckill.testing.Instance;
import io.seckill.testing.Shop;
import io.seckill.tools.servers.SqlServer;
import io.vertx.core.Future;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Who may claim: groups, early access, allow-lists and the block list. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ParameterizedClass
@EnumSource(Databases.class)
class EligibilityTest {
  private static final String GROUPS = "X-User-Groups";
  private static final String REFUSED = "403 not_eligible";

  @Parameter private Databases database;
  private Shop shop;
  private List<Instance> gateways;
  private Instance first;
  private Instance second;

  @BeforeParameterizedClassInvocation
  void open() {
    shop =
        new Shop(
            "SECKILL_DATABASE_URL=" + database.create(), "SECKILL_AUTH_GROUPS_HEADER=" + GROUPS);
    first = shop.start();
    second = shop.start();
    gateways = List.of(first, second);
  }

  @AfterParameterizedClassInvocation
  void close() {
    shop.close();
  }

  @Test
  void onlyMembersWinAndAHoldersRetryOutlivesTheirMembership() {
    String coupon = coupon("\"groups\": [\"gold\", \"会员\"]");

    assertThat(second.claim(coupon, "guest", GROUPS, "silver").brief()).isEqualTo(REFUSED);
    assertThat(second.claim(coupon, "bo", "X-User-Tier", "gold").status()).isEqualTo(201);
    Answer won = first.claim(coupon, "ann", GROUPS, "staff, 会员", "Idempotency-Key", "k");

    assertThat(second.claim(coupon, "ann", "Idempotency-Key", "k").json()).isEqualTo(won.json());
    assertThat(second.claim(coupon, "ann", "Idempotency-Key", "other").brief()).isEqualTo(REFUSED);
    assertThat(first.claims(coupon)).hasSize(2);
  }

  @Test
  void aVipStartsEarlyAndNobodyElseDoes() {
    String coupon =
        coupon(
            "\"startsAt\": \"2099-01-01T00:00:00Z\"",
            "\"earlyAccess\": {\"groups\": [\"vip\"], \"startsAt\": \"2020-01-01T00:00:00Z\"}");

    assertThat(second.claim(coupon, "ann", GROUPS, "vip").status()).isEqualTo(201);
    assertThat(second.claim(coupon, "bo").brief()).isEqualTo("409 not_started");
  }

  @Test
  void anUnpublishedCouponCannotBeClaimedOrAskedAbout() {
    String coupon = first.coupon(5, "\"publishAt\": \"2099-01-01T00:00:00Z\"");

    assertThat(first.claim(coupon, "ann").brief()).isEqualTo("404 not_found");
    assertThat(first.get("/v1/coupons/" + coupon + "/claims", "X-User-Id", "ann").status())
        .isEqualTo(404);
  }

  @Test
  void aWinnersRetryReturnsTheirClaimAfterTheCouponIsHiddenAgain() {
    String coupon = coupon();
    String won = first.claim(coupon, "ann").text("id");

    first.admin("PATCH", "/coupons/" + coupon, "{\"publishAt\": \"2099-01-01T00:00:00Z\"}");

    for (Instance gateway : List.of(first, second)) {
      within(
          EDIT_SPREADS,
          () -> assertThat(gateway.get("/v1/coupons/" + coupon).status()).isEqualTo(404));
      assertThat(gateway.claim(coupon, "ann").json().path("id").asText()).isEqualTo(won);
      assertThat(gateway.claim(coupon, "bo").brief()).isEqualTo("404 not_found");
    }
  }

  /** The reconciler's rounds are a second apart, so two ticks of its counter span a second. */
  @Test
  void aBlockHoldsOnEveryInstanceWithinASecondAndLeavesAHolderTheirClaim() {
    String held = coupon();
    String other = coupon();
    Answer won = second.claim(held, "scalper");

    first.admin("PUT", "/lists/blocked/buyers/scalper");
    assertThat(first.claim(other, "scalper").brief()).isEqualTo(REFUSED);
    double rounds = second.metric("seckill_reconciler_rounds_total");
    eventually(
        () ->
            assertThat(second.metric("seckill_reconciler_rounds_total")).isGreaterThan(rounds + 1));
    assertThat(second.claim(other, "scalper").brief()).isEqualTo(REFUSED);
    assertThat(second.claim(held, "scalper").json()).isEqualTo(won.json());

    first.admin("DELETE", "/lists/blocked/buyers/scalper");
    within(EDIT_SPREADS, () -> assertThat(second.claim(other, "scalper").status()).isEqualTo(201));
  }

  @Test
  void anAllowListAdmitsItsBuyersOnlyAndRefusingTheRestIsBatched() {
    String coupon = coupon("\"allowList\": \"invited\"");
    assertThat(first.claim(coupon, "ann").brief()).isEqualTo(REFUSED);

    Answer put =
        first.admin(
            "PUT", "/lists/invited", "Buyer ID\nann \n007\nann\n", "Content-Type", "text/csv");
    assertThat(put.number("size")).isEqualTo(2);
    within(EDIT_SPREADS, () -> assertThat(second.claim(coupon, "007").status()).isEqualTo(201));
    assertThat(first.claim(coupon, "ann").status()).isEqualTo(201);

    // A new coupon is preheated once, within a second. Those statements are not the crowd's.
    Shop.eventually(() -> assertThat(first.admin("POST", "/preheat").status()).isEqualTo(200));
    Sales.assertQuiet(
        first,
        () ->
            assertThat(shop.crowd(500, 50, i -> first.click(coupon, "stranger" + i, "")).await())
                .extracting(Answer::brief)
                .containsOnly(REFUSED));
  }

  @Test
  void aReplacementThatFailsMidwayLeavesTheListAsItWas() throws SQLException {
    first.admin("PUT", "/lists/kept", "{\"buyerIds\": [\"b é\", \"a\", 7]}");
    try (Connection connection = SqlServer.connect(shop.env().get("SECKILL_DATABASE_URL"))) {
      connection
          .createStatement()
          .execute("ALTER TABLE list_members ADD CONSTRAINT no_z CHECK (member_id <> 'z')");
    }
    String many =
        IntStream.range(0, 6000)
            .mapToObj(Integer::toString)
            .collect(joining(",", "{\"buyerIds\": [\"z\",", "]}"));

    assertThat(first.admin("PUT", "/lists/kept", many).status()).isGreaterThan(499);
    assertThat(first.admin("PUT", "/lists/kept", "{\"buyerIds\": []}", "If-Match", "9").status())
        .isEqualTo(412);

    Answer page = second.admin("GET", "/lists/kept?limit=2");
    assertThat(page.json().path("buyerIds").toString()).isEqualTo("[\"7\",\"a\"]");
    assertThat(
            second
                .admin("GET", "/lists/kept?cursor=" + page.text("next"))
                .json()
                .path("buyerIds")
                .toString())
        .isEqualTo("[\"b é\"]");
    first.admin("PUT", "/lists/kept", "{\"buyerIds\": [\"c\"]}");
    assertThat(second.admin("GET", "/lists/kept?cursor=" + page.text("next")).brief())
        .isEqualTo("409 conflict");
  }

  @Test
  void aBlockAlsoHoldsOnACouponWithRulesOfItsOwn() {
    String coupon = coupon("\"groups\": [\"gold\"]");
    first.admin("PUT", "/lists/blocked/buyers/member");
    assertThat(first.claim(coupon, "member", GROUPS, "gold").brief()).isEqualTo(REFUSED);
  }

  @Test
  void aFormerMembersRetryForAnotherQuantityIsAMismatch() {
    String coupon = coupon("\"groups\": [\"gold\"]");
    first.claim(coupon, "ann", GROUPS, "gold");
    assertThat(first.insist(coupon, "ann", "{\"quantity\": 2}").await().status()).isEqualTo(422);
  }

  /** A list is loaded only by the poll after a coupon first names it. */
  @Test
  void aListHoldsBeforeItIsInMemory() {
    first.admin("PUT", "/lists/fresh", "{\"buyerIds\": [\"ann\"]}");
    String coupon = first.coupon(5, "\"allowList\": \"fresh\"");
    assertThat(first.claim(coupon, "bo").brief()).isEqualTo(REFUSED);
    assertThat(first.claim(coupon, "ann").status()).isEqualTo(201);
  }

  @Test
  void theCheckNamesWhatKeepsEveryBuyerOut() {
    String hidden = first.coupon(5, "\"publishAt\": \"2099-01-01T00:00:00Z\"");
    assertThat(check(hidden)).contains("sale_unpublished");

    String listed = first.coupon(5, "\"allowList\": \"late\"");
    assertThat(check(listed)).contains("sale_list_empty");
    first.admin("PUT", "/lists/late", "{\"buyerIds\": []}");
    assertThat(check(listed)).contains("sale_list_empty");
    first.admin("PUT", "/lists/late/buyers/ann");
    assertThat(check(listed)).contains("It is open").doesNotContain("sale_list_empty");
  }

  @Test
  void aSingleChangeHeedsTheVersionThatAReadGave() {
    first.admin("PUT", "/lists/guarded", "{\"buyerIds\": []}");
    String tag = second.admin("GET", "/lists/guarded").headers().get("etag");
    assertThat(tag).isEqualTo("\"1\"");
    assertThat(first.admin("PUT", "/lists/guarded/buyers/a", "", "If-Match", tag).status())
        .isEqualTo(200);
    assertThat(first.admin("DELETE", "/lists/guarded/buyers/a", "", "If-Match", tag).status())
        .isEqualTo(412);
  }

  @Test
  void aRequestThatWaitsForAReopeningIsJudgedAgain() throws SQLException {
    String coupon = coupon("\"reclaim\": false");
    assertThat(first.claim(coupon, "ann").status()).isEqualTo(201);
    Future<Answer> waiting;
    try (Connection edit = shop.connect()) {
      edit.setAutoCommit(false);
      edit.createStatement()
          .execute("UPDATE stocks SET opens_at = -1 WHERE coupon_id = '" + coupon + "'");
      waiting = first.insist(coupon, "tout", "");
      // A round trip, in which that request gets as far as the lock.
      first.get("/v1/claims", "X-User-Id", "tout");
      first.admin("PUT", "/lists/blocked/buyers/tout");
      edit.commit();
    }
    assertThat(waiting.await().brief()).isEqualTo(REFUSED);
  }

  private String check(String coupon) {
    return first.admin("GET", "/coupons/" + coupon + "/check").body().toString();
  }

  private String coupon(String... fields) {
    return Sales.knownToAll(gateways, first.coupon(5, fields));
  }
}
