package io.seckill.stock;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.stream.Collectors.groupingBy;

import io.seckill.coupon.Holding;
import io.seckill.flow.Batcher;
import io.seckill.flow.Loops;
import io.seckill.ledger.Holdings;
import io.seckill.ledger.Ledger;
import io.seckill.ledger.Releases;
import io.seckill.shelf.Shelf;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Tells shelves of claims that died in the ledger. Any instance may, and more than one at once. */
final class Releaser {
  private static final int COUPONS_AT_ONCE = 4;
  private static final long LOAD_MILLIS = 500;

  private final Vertx vertx;
  private final Ledger ledger;
  private final Shelf shelf;
  private final Loader loader;
  private final Batcher<Boolean, Boolean> passes;

  Releaser(Vertx vertx, Ledger ledger, Shelf shelf, Loader loader) {
    this.vertx = vertx;
    this.ledger = ledger;
    this.shelf = shelf;
    this.loader = loader;
    passes =
        new Batcher<>(
            vertx.getOrCreateContext(),
            new Batcher.Bounds(50_000, 50_000, 20),
            callers -> pass().map(callers));
  }

  /** Succeeds once every claim that died before the call is released. Callers share a pass. */
  Future<Void> releaseAll() {
    return passes.add(true).mapEmpty();
  }

  /** A coupon that fails, or is still loading, is passed over until the next pass. */
  private Future<Void> pass() {
    List<Throwable> faults = new ArrayList<>();
    return Holdings.eachPage(
            vertx,
            Releases.BATCH,
            ledger.releases()::due,
            dead ->
                Loops.each(
                        vertx,
                        dead.stream()
                            .collect(groupingBy(holding -> holding.claim().couponId()))
                            .entrySet(),
                        COUPONS_AT_ONCE,
                        coupon -> release(coupon.getKey(), coupon.getValue()))
                    .recover(
                        fault -> {
                          faults.add(fault);
                          return succeededFuture();
                        }))
        .compose(done -> faults.isEmpty() ? succeededFuture() : failedFuture(faults.get(0)));
  }

  /** A load that starts after this reading of the ledger finds the claims dead by itself. */
  private Future<Void> release(String couponId, List<Holding> dead) {
    return ledger
        .tallies()
        .get(couponId)
        .compose(
            tally ->
                tally.shelvedAt() == null
                    ? succeededFuture()
                    : loader
                        .ensure(couponId, 0)
                        .timeout(LOAD_MILLIS, TimeUnit.MILLISECONDS)
                        .compose(loaded -> mark(couponId, loaded, dead)))
        .compose(marked -> ledger.releases().flag(couponId, dead));
  }

  private Future<Void> mark(String couponId, Loaded loaded, List<Holding> dead) {
    Map<Integer, List<Holding>> homes =
        dead.stream()
            .collect(
                groupingBy(
                    holding ->
                        Shelf.home(Shelf.print(holding.claim().buyerId()), loaded.shards())));
    return Future.all(
            homes.entrySet().stream()
                .map(
                    home ->
                        shelf
                            .shard(couponId, home.getKey(), loaded.shards())
                            .release(loaded.epoch(), home.getValue()))
                .toList())
        .mapEmpty();
  }
}
