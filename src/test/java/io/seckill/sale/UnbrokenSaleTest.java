package io.seckill.sale;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.ledger.claims.Releases;
import io.seckill.sale.shelf.Shelf;
import io.seckill.testing.Answer;
import io.seckill.testing.Databases;
import io.seckill.testing.Instance;
import io.seckill.testing.Servers;
import io.seckill.testing.Shop;
import io.seckill.tools.servers.RedisServer;
import io.vertx.core.Future;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Neither a load of a shelf nor another coupon's lock stops a sale. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ParameterizedClass
@EnumSource(Databases.class)
@Tag("long")
class UnbrokenSaleTest {
  private static final int PLENTY = 1_000_000;

  /** More than a load copies while the sale pauses. */
  private static final int MANY_CLAIMS = 3000;

  private static final String[] ASYNC = {"Prefer", "respond-async"};

  @Parameter private Databases database;
  private RedisServer redis;
  private Shop shop;
  private Instance gateway;

  @BeforeParameterizedClassInvocation
  void open() {
    redis = Servers.ownRedis();
    shop =
        new Shop("SECKILL_DATABASE_URL=" + database.create(), "SECKILL_REDIS_URL=" + redis.url());
    gateway = shop.start();
  }

  @AfterParameterizedClassInvocation
  void close() {
    shop.close();
    redis.close();
  }

  @Test
  void nobodyGets503ThroughEditsCancelsAReshardOrAFlush() {
    String coupon = gateway.coupon(PLENTY);
    Answer ann = gateway.claim(coupon, "ann");
    List<Runnable> changes =
        List.of(
            () -> Sales.restock(gateway, coupon, PLENTY + 1),
            () -> assertThat(Sales.cancel(gateway, ann).status()).isEqualTo(200),
            () -> edit(coupon, "{\"shards\": 3, \"perBuyerLimit\": 2}"),
            () -> redis.command("FLUSHALL"));
    List<Answer> answers;
    try (Buyers buyers = new Buyers(shop, List.of(gateway), coupon, "")) {
      for (Runnable change : changes) {
        change.run();
        buyers.await(10, "201");
      }
      answers = buyers.stop();
    }

    assertAllWon(coupon, answers);
    Sales.assertAtRest(gateway, coupon, answers.size(), PLENTY + 1 - answers.size());
  }

  @Test
  void aLargeShelfIsLoadedExactlyWhileBuyersWinAndClaimsAreCancelled() {
    String coupon = gateway.coupon(PLENTY);
    List<Answer> early =
        shop.crowd(MANY_CLAIMS, 200, i -> gateway.insist(coupon, "early" + i, "")).await();
    Sales.assertAtRest(gateway, coupon, MANY_CLAIMS, PLENTY - MANY_CLAIMS);
    double drifts = gateway.metric("seckill_shelf_drifts_total");
    double loads = gateway.metric("seckill_shelf_loads_seconds_count");
    double direct = gateway.metric("seckill_direct_requests_total");
    List<Answer> answers;
    int cancelled = 0;
    try (Buyers buyers = new Buyers(shop, List.of(gateway), coupon, "")) {
      buyers.await(10, "201");
      redis.command("FLUSHALL");
      // The newest claims are copied first, so these die on the shelf that is being loaded.
      while (gateway.metric("seckill_shelf_loads_seconds_count") == loads) {
        assertThat(Sales.cancel(gateway, early.get(MANY_CLAIMS - ++cancelled)).status())
            .isEqualTo(200);
      }
      buyers.await(10, "201");
      answers = buyers.stop();
    }

    assertAllWon(coupon, answers);
    int sold = MANY_CLAIMS - cancelled + answers.size();
    Sales.assertAtRest(gateway, coupon, sold, PLENTY - sold);
    assertThat(gateway.metric("seckill_direct_requests_total")).isGreaterThan(direct);
    assertThat(gateway.metric("seckill_shelf_drifts_total")).isEqualTo(drifts);
    assertThat(gateway.claim(coupon, "early0").text("id")).isEqualTo(early.get(0).text("id"));
    assertThat(gateway.claim(coupon, "early" + (MANY_CLAIMS - 1)).status()).isEqualTo(201);
  }

  @Test
  void aWinnerWhoWasToldPendingKeepsTheClaimThroughASlowMergeOfShards() throws SQLException {
    String coupon = gateway.coupon(40, "\"shards\": 2");
    Iterator<String> crowded = buyersOnShard(0);
    Iterator<String> quiet = buyersOnShard(1);
    List<Answer> answers = new ArrayList<>();
    Future<List<Answer>> rivals;
    Future<List<Answer>> late;
    try (Connection lock = lock(coupon)) {
      // The first batch waits for the lock, and the others queue behind it.
      for (int i = 0; i < 20; i++) {
        answers.add(gateway.click(coupon, crowded.next(), "", ASYNC).await());
      }
      assertThat(answers).extracting(Answer::status).containsOnly(202);
      rivals = shop.crowd(60, 60, i -> gateway.insist(coupon, crowded.next(), ""));
      // Longer than buyers wait for a load, and than one stop of a shard lasts.
      shop.vertx().timer(700).await();
      late = shop.crowd(10, 10, i -> gateway.click(coupon, quiet.next(), "", ASYNC));
      shop.vertx().timer(100).await();
      lock.rollback();
    }

    answers.addAll(rivals.await());
    answers.addAll(late.await());
    answers.removeIf(answer -> answer.status() >= 400);
    Sales.assertAtRest(gateway, coupon, 40, 0);
    assertThat(Sales.stored(gateway, coupon).values())
        .containsExactlyInAnyOrderElementsOf(
            answers.stream().map(answer -> answer.text("id")).toList());
    assertThat(gateway.admin("GET", "/coupons/" + coupon + "/audit").number("shards")).isOne();
  }

  @Test
  void whileOneCouponIsLockedAllOthersWorkAndSoDoesItsCheckout() throws Exception {
    String locked = gateway.coupon(100);
    Answer toSpend = gateway.claim(locked, "ann");
    Answer toCancel = gateway.claim(locked, "bob");
    List<String> others = Stream.generate(() -> gateway.coupon(9)).limit(12).toList();
    String brief = gateway.coupon(1, "\"holdSeconds\": 1");
    ExecutorService operators = Executors.newCachedThreadPool();
    try (Connection lock = lock(locked)) {
      Answer lapsing = gateway.claim(brief, "ann");
      // Each kind of work that needs the lock is waiting for it.
      Future<List<Answer>> stuck = shop.crowd(10, 10, i -> gateway.click(locked, "b" + i, ""));
      operators.execute(() -> Sales.cancel(gateway, toCancel));
      operators.execute(() -> gateway.admin("PATCH", "/coupons/" + locked, "{\"title\": \"New\"}"));
      assertThat(stuck.await()).extracting(Answer::status).containsOnly(202);

      assertThat(Sales.checkOut(gateway, toSpend, "lock").status()).isEqualTo(200);
      assertThat(Sales.checkOut(gateway, toSpend, "redeem").status()).isEqualTo(200);
      others.stream()
          .map(coupon -> CompletableFuture.runAsync(() -> assertWorks(coupon), operators))
          .toList()
          .forEach(CompletableFuture::join);
      Sales.assertAtRest(gateway, brief, 0, 1);
      assertThat(Sales.status(gateway, lapsing)).isEqualTo("expired");
      assertThat(Sales.status(gateway, toCancel)).isEqualTo("confirmed");
      lock.rollback();
    } finally {
      operators.shutdown();
    }
    gateway.withinTenRounds(() -> assertThat(gateway.claims(locked)).hasSize(12));
  }

  @Test
  void releasesThatAreStuckOnOneCouponDoNotHoldUpAnothers() throws SQLException {
    String backlog = gateway.coupon(Releases.BATCH + 1);
    String other = gateway.coupon(1);
    shop.crowd(Releases.BATCH + 1, 200, i -> gateway.insist(backlog, "b" + i, "")).await();
    Answer later = gateway.claim(other, "ann");
    String due = "SELECT COUNT(*) FROM releases WHERE coupon_id = '" + backlog + "'";
    try (Connection lock = lock(backlog)) {
      // More than a page of them, with older ids, which cannot finish while the row is locked.
      shop.sql(
          "INSERT INTO releases (dead_claim_id, coupon_id) SELECT id, coupon_id FROM claims WHERE coupon_id = '"
              + backlog
              + "'");
      String head = redis.command("KEYS", "*:" + backlog + ":0:head").strip();
      gateway.withinTenRounds(
          () ->
              assertThat(redis.command("HGET", head, "dead").strip())
                  .isEqualTo("" + Releases.BATCH));

      assertThat(Sales.cancel(gateway, later).status()).isEqualTo(200);

      Sales.assertAtRest(gateway, other, 0, 1);
      assertThat(shop.sql(due)).containsExactly("" + (Releases.BATCH + 1));
      lock.rollback();
    }
  }

  private static Iterator<String> buyersOnShard(int shard) {
    return IntStream.iterate(0, i -> i + 1)
        .mapToObj(i -> "b" + i)
        .filter(buyer -> Shelf.home(Shelf.fingerprint(buyer), 2) == shard)
        .iterator();
  }

  private void assertWorks(String coupon) {
    Answer spent = gateway.click(coupon, "ann", "").await();
    Answer cancelled = gateway.click(coupon, "bob", "").await();
    assertThat(List.of(spent, cancelled)).extracting(Answer::brief).containsOnly("201");
    assertThat(Sales.checkOut(gateway, spent, "redeem").status()).isEqualTo(200);
    assertThat(Sales.cancel(gateway, cancelled).status()).isEqualTo(200);
    Sales.restock(gateway, coupon, 10);
    Sales.assertAtRest(gateway, coupon, 1, 9);
  }

  /** On a loaded machine a win may be told as pending. It must still reach the ledger. */
  private void assertAllWon(String coupon, List<Answer> answers) {
    assertThat(answers).extracting(Answer::brief).isSubsetOf("200", "201", "202");
    Map<String, String> told =
        answers.stream()
            .collect(toMap(answer -> answer.text("buyerId"), answer -> answer.text("id")));
    gateway.withinTenRounds(
        () -> assertThat(Sales.stored(gateway, coupon)).containsAllEntriesOf(told));
  }

  private void edit(String coupon, String patch) {
    assertThat(gateway.admin("PATCH", "/coupons/" + coupon, patch).brief()).isEqualTo("200");
  }

  private Connection lock(String coupon) throws SQLException {
    Connection connection = shop.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SELECT 1 FROM stocks WHERE coupon_id = '" + coupon + "' FOR UPDATE");
    }
    return connection;
  }
}
