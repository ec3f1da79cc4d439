package io.seckill.tools.drill.sale;

import io.seckill.platform.async.Loops;
import io.seckill.platform.json.Json;
import io.seckill.tools.drill.checks.Checker;
import io.seckill.tools.drill.checks.History;
import io.seckill.tools.drill.checks.History.Ask;
import io.seckill.tools.drill.checks.Violation;
import io.seckill.tools.drill.checks.Withdrawals;
import io.seckill.tools.drill.rig.Patience;
import io.seckill.tools.drill.rig.Rig;
import io.seckill.tools.process.Wait;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * A coupon with uploaded codes beside a drill's own, which every third visitor asks for as well.
 * Staff withdraw the codes that are about to be given, since a gateway may have read those ahead.
 */
final class CodeSale {
  private record Upload(List<String> codes) {}

  private record Withdrawn(int given) {}

  private static final int UPLOADED = 450;
  private static final int AHEAD = 3;
  private static final int LANES = 96;
  private static final int LIMIT = 2;

  private final Sale sale;
  private final List<String> codes;
  private final Set<String> withdrawn = ConcurrentHashMap.newKeySet();
  private final BitSet tried = new BitSet();
  private int unitsAsked;

  CodeSale(Sale sale) {
    this.sale = sale;
    String prefix = UUID.randomUUID() + "-";
    codes = IntStream.range(0, UPLOADED).mapToObj(n -> prefix + n).toList();
  }

  Future<?> open() {
    String terms =
        "{\"title\":\"Drill\",\"totalStock\":0,\"perBuyerLimit\":%d,\"codes\":\"uploaded\"}"
            .formatted(LIMIT);
    return sale.operate(HttpMethod.PUT, "", terms, 0)
        .compose(made -> sale.operate(HttpMethod.POST, "/codes", Json.text(new Upload(codes)), 0));
  }

  Future<?> visit(String buyer) {
    int hash = Math.floorMod(buyer.hashCode(), 3 * LIMIT * Rig.GATEWAYS);
    return hash % 3 == 0
        ? ask(buyer, 1 + hash / 3 % LIMIT, hash / 3 / LIMIT)
        : Future.succeededFuture();
  }

  private Future<?> ask(String buyer, int quantity, int gateway) {
    unitsAsked += quantity;
    return sale.ask(new Ask(buyer, "", quantity), gateway, false);
  }

  /** Withdraws one code while a buyer claims on another gateway. */
  Future<?> withdrawNext(int round) {
    return Future.all(withdraw(round % AHEAD, round), ask("racer-" + round, 1, round + 1));
  }

  /**
   * Withdraws the first untried code that is {@code lead} places ahead of the buyers. If a buyer
   * gets it first, staff try again further ahead, so that a lost race does not end the round.
   */
  private Future<?> withdraw(int lead, int gateway) {
    int place = tried.nextClearBit(Math.min(unitsAsked + lead, UPLOADED - 1));
    if (place >= UPLOADED) {
      return Future.succeededFuture();
    }
    tried.set(place);
    String code = codes.get(place);
    String upload = Json.text(new Upload(List.of(code)));
    return sale.operate(HttpMethod.POST, "/codes/withdraw", upload, gateway)
        .compose(
            reply -> {
              // A retry is told that the code is unknown if an earlier attempt has withdrawn it.
              if (Json.stored(reply.body(), Withdrawn.class).given() > 0) {
                return withdraw(2 * lead + AHEAD, gateway).mapEmpty();
              }
              withdrawn.add(code);
              return Future.succeededFuture();
            });
  }

  int withdrawals() {
    return withdrawn.size();
  }

  private int stock() {
    return UPLOADED - withdrawn.size();
  }

  /** Sells the units that the visitors have left, and waits for every answer. */
  void sellOut(Records records) {
    AtomicInteger next = new AtomicInteger();
    Wait.atMost(
        Patience.STALL,
        () -> {
          int left = stock() - History.unitsTaken(records.ledger(sale.couponId));
          sale.await(
              () ->
                  Loops.each(
                      sale.vertx(),
                      IntStream.generate(next::getAndIncrement)
                          .limit(Math.max(0, left))
                          .boxed()
                          .toList(),
                      LANES,
                      n -> sale.ask(new Ask("late-" + n, "", 1), n, false)));
          return left <= 0 && sale.isStill();
        });
  }

  List<Violation> check(Records records, long rolledBackUntil) {
    List<History.Row> rows = records.ledger(sale.couponId);
    List<Violation> found =
        new ArrayList<>(
            Checker.check(records.history(sale, stock(), LIMIT, rows, rolledBackUntil)));
    found.addAll(Withdrawals.check(codes, withdrawn, records.codes(sale.couponId), sale.answers()));
    found.addAll(records.checkFeedAndWebhook(sale.couponId, rows));
    return found;
  }
}
