package io.seckill.stock;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.seckill.coupon.Holding;
import io.seckill.coupon.Tally;
import io.seckill.flow.Busy;
import io.seckill.flow.SingleFlight;
import io.seckill.ledger.Holdings;
import io.seckill.ledger.Ledger;
import io.seckill.redis.Locks;
import io.seckill.redis.Redis;
import io.seckill.shelf.Filling;
import io.seckill.shelf.Look;
import io.seckill.shelf.Shelf;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads shelves: preheat, recovery, edits and resharding are this one procedure.
 *
 * <p>Each load gets an epoch of its own from the ledger, which from then on rejects whatever older
 * shelves hand out. So the lock only saves work, and a loader may die or freeze at any step.
 */
final class Loader {
  private static final Logger LOG = LoggerFactory.getLogger(Loader.class);
  private static final int MAX_COUPONS_AT_ONCE = 20_000;
  private static final long RETRY_MILLIS = 50;
  private static final long MAX_WAIT_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final int SWEEP_ROUNDS = 8;

  /** {@code foldEpoch} names a shelf to replace by one shard even if it is sound; 0 names none. */
  private record Wish(String couponId, long foldEpoch) {}

  /** The ledger, then the shelf: only that order makes their counts comparable. */
  private record Reading(Tally tally, Look look) {
    boolean grants(Wish wish) {
      return look.soundFor(tally) && look.epoch() != wish.foldEpoch();
    }

    Loaded loaded() {
      return new Loaded(look.epoch(), look.shards());
    }
  }

  private final Vertx vertx;
  private final Ledger ledger;
  private final Redis redis;
  private final Shelf shelf;
  private final Settler settler;
  private final Predicate<String> hot;
  private final Locks locks;
  private final SingleFlight<Wish, Loaded> flights;
  private final Timer loads;

  Loader(
      Vertx vertx,
      Ledger ledger,
      Redis redis,
      Settler settler,
      Predicate<String> hot,
      MeterRegistry metrics) {
    this.vertx = vertx;
    this.ledger = ledger;
    this.redis = redis;
    this.settler = settler;
    this.hot = hot;
    shelf = new Shelf(redis);
    locks = new Locks(redis);
    flights = new SingleFlight<>(vertx.getOrCreateContext(), MAX_COUPONS_AT_ONCE);
    loads =
        Timer.builder("seckill.shelf.loads")
            .description("Shelves that this instance loaded")
            .register(metrics);
  }

  Future<Loaded> ensure(String couponId, long foldEpoch) {
    Wish wish = new Wish(couponId, foldEpoch);
    return flights.run(wish, () -> attempt(wish, System.nanoTime() + MAX_WAIT_NANOS));
  }

  Future<Boolean> sound(String couponId) {
    return read(couponId).map(reading -> reading.look().soundFor(reading.tally()));
  }

  private Future<Loaded> attempt(Wish wish, long deadline) {
    return unlessGranted(
        wish,
        first ->
            locks
                .tryRun(
                    "shelf:" + wish.couponId(),
                    () -> unlessGranted(wish, again -> load(wish, again)))
                .compose(
                    loaded -> {
                      if (loaded.isPresent()) {
                        return succeededFuture(loaded.get());
                      }
                      return System.nanoTime() - deadline > 0
                          ? failedFuture(
                              new Busy("another instance is still loading " + wish.couponId()))
                          : vertx.timer(RETRY_MILLIS).compose(later -> attempt(wish, deadline));
                    }));
  }

  private Future<Loaded> unlessGranted(Wish wish, Function<Reading, Future<Loaded>> otherwise) {
    return read(wish.couponId())
        .compose(
            reading ->
                reading.grants(wish)
                    ? succeededFuture(reading.loaded())
                    : otherwise.apply(reading));
  }

  private Future<Reading> read(String couponId) {
    return ledger
        .tallies()
        .get(couponId)
        .compose(tally -> shelf.look(couponId).map(look -> new Reading(tally, look)));
  }

  private Future<Loaded> load(Wish wish, Reading old) {
    long started = System.nanoTime();
    String couponId = wish.couponId();
    Tally before = old.tally();
    int shards =
        wish.foldEpoch() == before.epoch()
            ? 1
            : Sharding.count(
                before.rules().shards(), before.remaining(), hot.test(couponId), redis.primaries());
    return rescue(old)
        .transform(rescued -> ledger.tallies().shelve(couponId, old.look().epoch(), shards))
        // Any epoch in between may have been another loader's.
        .compose(
            tally ->
                fill(
                    tally, shards, before.widestShelf() > 0 || tally.epoch() != before.epoch() + 1))
        .onSuccess(
            loaded -> {
              loads.record(System.nanoTime() - started, TimeUnit.NANOSECONDS);
              LOG.debug("Loaded {}: {}", couponId, loaded);
            });
  }

  /** Buyers who were told "pending" keep their claims, as far as the ledger still accepts them. */
  private Future<?> rescue(Reading old) {
    if (old.look().pendingClaims() == 0 || old.look().epoch() != old.tally().epoch()) {
      return succeededFuture();
    }
    return Future.join(
        shelf.shards(old.tally().couponId(), old.look().shards()).stream()
            .map(shard -> settler.sweep(shard, Duration.ZERO, SWEEP_ROUNDS))
            .toList());
  }

  private Future<Loaded> fill(Tally tally, int shards, boolean replaces) {
    Filling filling = shelf.filling(tally, shards);
    Function<UUID, Future<List<Holding>>> pageAfter =
        id -> ledger.holdings().page(tally.couponId(), id, Filling.MAX_CHUNK);
    return filling
        .clear()
        .compose(
            cleared ->
                tally.made() == 0
                    ? succeededFuture()
                    : Holdings.eachPage(vertx, Filling.MAX_CHUNK, pageAfter, filling::add))
        .compose(filled -> filling.open(replaces))
        .map(new Loaded(tally.epoch(), shards));
  }
}
