package io.seckill.sale;

import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.testing.Answer;
import io.seckill.testing.Instance;
import io.seckill.testing.Servers;
import io.seckill.testing.Shop;
import io.seckill.tools.servers.RedisServer;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("long")
class ClusterSaleTest {
  private final Shop shop =
      new Shop(
          Servers.cluster().env().entrySet().stream().map(Object::toString).toArray(String[]::new));
  private final List<Instance> gateways = List.of(shop.start(), shop.start());
  private final Instance first = gateways.get(0);

  @AfterAll
  void close() {
    shop.close();
  }

  @Test
  void eachOfThreePrimariesDoesAboutAThirdOfTheScriptWork() {
    String coupon = Sales.knownToAll(gateways, first.coupon(100_000));
    List<RedisServer> primaries = Servers.cluster().primaries();
    primaries.forEach(primary -> primary.command("CONFIG", "RESETSTAT"));

    shop.crowd(3000, 8, i -> gateways.get(i % 2).insist(coupon, "b" + i, "")).await();

    List<Long> calls = primaries.stream().map(Sales::scriptCalls).toList();
    double all = calls.stream().mapToLong(each -> each).sum();
    assertThat(calls).hasSize(3).allSatisfy(each -> assertThat(each / all).isBetween(0.25, 0.42));
    Sales.assertAtRest(first, coupon, 3000, 97_000);
  }

  @Test
  void theCountOfShardsChangesMidSaleAndLargeQuantitiesStillBuyTheLastUnit() {
    String coupon =
        Sales.knownToAll(gateways, first.coupon(900, "\"perBuyerLimit\": 3", "\"shards\": 4"));
    IntFunction<Future<Answer>> three =
        i -> gateways.get(i % 2).insist(coupon, "b" + i, "{\"quantity\": 3}");
    Map<String, String> early = Sales.winners(shop.crowd(100, 20, three).await());

    first.admin("PATCH", "/coupons/" + coupon, "{\"shards\": 7}");
    assertThat(first.admin("GET", "/coupons/" + coupon + "/audit").number("shards")).isEqualTo(7);

    assertThat(Sales.winners(shop.crowd(400, 20, three).await()))
        .hasSize(300)
        .containsAllEntriesOf(early);
    Sales.assertAtRest(first, coupon, 900, 0);
  }
}
