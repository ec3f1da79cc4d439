package io.seckill.tools.drill.sale;

import io.seckill.cli.crowd.Reply;
import io.seckill.model.claim.Claim;
import io.seckill.platform.json.Json;
import io.seckill.tools.drill.checks.History.Ask;
import io.seckill.tools.drill.checks.History.Row;
import io.seckill.tools.drill.checks.Violation;
import io.seckill.tools.drill.checks.WholeOrders;
import io.seckill.tools.drill.rig.Rig;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * Two coupons whose claims checkout spends in whole orders. Each buyer holds three claims, and two
 * orders race for them on different gateways. Both orders have the middle claim.
 */
final class OrderSale {
  private record Body(String buyerId, List<UUID> claimIds) {}

  private static final int STOCK = 100_000;
  private static final int LIMIT = 2;
  private static final int CART = 3;

  private final Sale outer;
  private final Sale middle;
  private final Queue<WholeOrders.Call> calls = new ConcurrentLinkedQueue<>();
  private List<Claim> cart = List.of();
  private int shoppers;

  OrderSale(Sale outer, Sale middle) {
    this.outer = outer;
    this.middle = middle;
  }

  Future<?> open() {
    String terms =
        "{\"title\":\"Drill\",\"totalStock\":%d,\"perBuyerLimit\":%d}".formatted(STOCK, LIMIT);
    return Future.all(
        outer.operate(HttpMethod.PUT, "", terms, 0), middle.operate(HttpMethod.PUT, "", terms, 0));
  }

  /**
   * Two orders race for a cart. The next cart is filled meanwhile, so that an order is ready to
   * move when a fault strikes. A round that has no cart, such as the first, fills one beforehand.
   */
  Future<?> round(int number) {
    Future<?> filled = cart.size() == CART ? Future.succeededFuture() : fillCart();
    return filled.compose(
        ready ->
            cart.size() == CART
                ? Future.all(race(cart, number), fillCart())
                : Future.succeededFuture());
  }

  private Future<?> fillCart() {
    int number = shoppers++;
    String buyer = "shopper-" + number;
    List<Future<Reply>> replies =
        List.of(
            outer.ask(new Ask(buyer, "left", 1), number, false),
            middle.ask(new Ask(buyer, "", 1), number, false),
            outer.ask(new Ask(buyer, "right", 1), number, false));
    return Future.all(replies)
        .onSuccess(
            all ->
                cart =
                    replies.stream()
                        .map(Future::result)
                        .filter(Reply::isFinal)
                        .flatMap(reply -> Stream.ofNullable(Sale.claimIn(reply)))
                        .toList());
  }

  private Future<?> race(List<Claim> claims, int number) {
    List<WholeOrders.Step> steps = List.of(WholeOrders.Step.values());
    return Future.all(
        inTurn(
            "left-" + number,
            claims.subList(0, 2),
            steps.subList(0, 1 + number / Rig.GATEWAYS % 3),
            number),
        inTurn(
            "right-" + number,
            List.of(claims.get(2), claims.get(1)),
            steps.subList(1, 2 + number % 2),
            number + 1));
  }

  private Future<?> inTurn(
      String orderId, List<Claim> claims, List<WholeOrders.Step> steps, int gateway) {
    WholeOrders.Order order =
        new WholeOrders.Order(orderId, claims.stream().map(Claim::id).toList());
    String body = Json.text(new Body(claims.get(0).buyerId(), order.claimIds()));
    Future<?> chain = Future.succeededFuture();
    for (WholeOrders.Step step : steps) {
      String path = "/orders/" + orderId + "/" + step.name().toLowerCase(Locale.ROOT);
      chain =
          chain.compose(
              previous ->
                  outer.post(
                      path,
                      body,
                      gateway,
                      reply -> calls.add(new WholeOrders.Call(order, step, reply.status()))));
    }
    return chain;
  }

  List<Violation> check(Records records) {
    List<Violation> found = new ArrayList<>();
    List<Row> ledger = new ArrayList<>();
    for (Sale sale : List.of(outer, middle)) {
      found.addAll(records.checkUnsold(sale, STOCK, LIMIT));
      ledger.addAll(records.ledger(sale.couponId));
    }
    found.addAll(WholeOrders.check(List.copyOf(calls), ledger));
    return found;
  }

  int moves() {
    return (int) calls.stream().filter(call -> call.status() == 200).count();
  }
}
