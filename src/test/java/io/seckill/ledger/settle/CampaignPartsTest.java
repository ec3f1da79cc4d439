package io.seckill.ledger.settle;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.seckill.coupons.store.CampaignEdits;
import io.seckill.ledger.Jdbc;
import io.seckill.ledger.Ledger;
import io.seckill.ledger.Ledgers;
import io.seckill.ledger.settle.Settlement.Request;
import io.seckill.ledger.stock.IndexPart;
import io.seckill.model.claim.Decision;
import io.seckill.model.claim.Ticket;
import io.seckill.model.coupon.CampaignTerms;
import io.seckill.platform.problem.ErrorCode;
import io.seckill.testing.Databases;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A campaign's limit holds wherever in PostgreSQL's index its coupons' claims lie. */
@ExtendWith(VertxExtension.class)
class CampaignPartsTest {
  /** Enough coupons that their ids hash to several parts. */
  private static final int COUPONS = 10;

  private String url;
  private Ledger ledger;

  @BeforeEach
  void open(Vertx vertx) {
    url = Databases.POSTGRESQL.create();
    ledger = Ledgers.open(vertx, url, new SimpleMeterRegistry());
  }

  @AfterEach
  void close() {
    ledger.close().await();
  }

  @Test
  void theCouponsOfACampaignWithLimitsShareOnePartEvenAfterTheyLeave() {
    campaign("fair", COUPONS);
    for (int n = 0; n < COUPONS; n++) {
      put("c" + n, "fair");
      assertThat(sell("c" + n, "ann")).isInstanceOf(Decision.Confirmed.class);
    }
    assertThat(parts()).hasSize(1);

    for (int n = 0; n < COUPONS; n++) {
      put("c" + n, null);
      assertThat(refusal(sell("c" + n, "ann"))).isEqualTo(ErrorCode.LIMIT_REACHED);
      assertThat(ledger.claimReads().of("ann", "c" + n).await()).hasSize(1);
    }
  }

  @Test
  void claimsFromBeforeTheirCouponJoinedCountTowardTheLimit() {
    campaign("fair", 1);
    put("new", "fair");
    for (int n = 0; n < COUPONS; n++) {
      put("c" + n, null);
      sell("c" + n, "b" + n);
      put("c" + n, "fair");
    }
    assertThat(parts()).hasSizeGreaterThan(1);

    for (int n = 0; n < COUPONS; n++) {
      // After a batch of new buyers, the ledger guesses that the next buyer is new too.
      for (int round = 0; round < 20; round++) {
        sell("new", "stranger-" + n + "-" + round);
      }
      assertThat(refusal(sell("new", "b" + n))).isEqualTo(ErrorCode.CAMPAIGN_LIMIT_REACHED);
    }
  }

  /** Ann holds one claim in the campaign both before and after, but not the same one. */
  @Test
  void aClaimThatLeavesTheCampaignDoesNotHideANewOneFromTheCommit() {
    campaign("fair", 2);
    List.of("old", "wanted", "other").forEach(coupon -> put(coupon, "fair"));
    sell("old", "ann");
    Settlement decided = decide("wanted", "ann");

    put("old", null);
    assertThat(sell("other", "ann")).isInstanceOf(Decision.Confirmed.class);

    assertThat(Uncommitted.commit(ledger, decided, true)).isFalse();
    assertThat(Uncommitted.commit(ledger, decide("wanted", "ann"), true)).isTrue();
  }

  /** Otherwise a shop's returning buyers would make every batch read first. */
  @Test
  void claimsThatDoNotCountTowardTheLimitAreNotRead() {
    campaign("fair", 1);
    put("wanted", "fair");
    for (int n = 0; n < 3 * COUPONS; n++) {
      put("c" + n, null);
      sell("c" + n, "ann");
    }
    Ledgers.put(
        ledger,
        "c0",
        "\"totalStock\": 9, \"campaignId\": \"fair\", \"countsTowardCampaign\": false");

    assertThat(decide("wanted", "ann").knewBuyers()).isFalse();
  }

  private void campaign(String id, int limit) {
    CampaignTerms terms = new CampaignTerms("T", "UTC", limit, null, null, false, null);
    new CampaignEdits(ledger).edit(id, none -> terms, "test").await();
  }

  /** {@code reclaim: false} has the ledger decide outside a campaign too. */
  private void put(String coupon, String campaign) {
    String campaignId = campaign == null ? "null" : '"' + campaign + '"';
    Ledgers.put(
        ledger, coupon, "\"totalStock\": 999, \"reclaim\": false, \"campaignId\": " + campaignId);
  }

  private Decision sell(String coupon, String buyer) {
    return ledger
        .settlements()
        .sell(coupon, List.of(ticket(buyer)), Ledgers.CURRENT)
        .await()
        .get(0);
  }

  private Settlement decide(String coupon, String buyer) {
    Request request = new Request(coupon, Request.DIRECT, ticket(buyer), Ledgers.CURRENT);
    Settlement decided = Uncommitted.decide(ledger, List.of(request), Set.of("fair"));
    assertThat(decided.successes()).isOne();
    return decided;
  }

  /** Each has a key of its own, so that no request is a repeat. */
  private static Ticket ticket(String buyer) {
    return Ticket.mint(buyer, UUID.randomUUID().toString(), 1);
  }

  private static ErrorCode refusal(Decision decision) {
    return decision instanceof Decision.Refused refused ? refused.code() : null;
  }

  private List<String> parts() {
    return Jdbc.run(url, "SELECT DISTINCT " + IndexPart.OF_ROW + " FROM claims");
  }
}
