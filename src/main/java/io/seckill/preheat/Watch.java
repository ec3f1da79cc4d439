package io.seckill.preheat;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.seckill.flow.Ticker;
import io.seckill.redis.Locks;
import io.seckill.redis.Redis;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Wakes the runner on one instance at a time. Every instance keeps its own alarm, and one that
 * finds the lock taken keeps asking, so it takes over within seconds if the holder dies.
 */
final class Watch {
  private static final Duration TICK = Duration.ofMillis(100);

  /** Edits and requests ring the alarm. This covers a request whose announcement was lost. */
  private static final long MAX_SLEEP_MILLIS = 30_000;

  private static final long RETRY_MILLIS = 500;

  private final Locks locks;
  private final Runner runner;
  private final AtomicLong alarm = new AtomicLong();

  Watch(Vertx vertx, Redis redis, Runner runner) {
    this.runner = runner;
    locks = new Locks(redis);
    Ticker.start(vertx, "Preheating", TICK, this::tick);
  }

  /** Any thread may call it. */
  void wakeBy(long time) {
    alarm.accumulateAndGet(time, Math::min);
  }

  /** After a pause, in which a burst of edits gathers into one run. */
  void wakeSoon() {
    wakeBy(System.currentTimeMillis() + RETRY_MILLIS);
  }

  private Future<?> tick() {
    long now = System.currentTimeMillis();
    if (now < alarm.get()) {
      return succeededFuture();
    }
    long limit = now + MAX_SLEEP_MILLIS;
    alarm.set(limit);
    AtomicBoolean locked = new AtomicBoolean();
    return locks
        .tryRun(
            "preheat",
            () -> {
              locked.set(true);
              return runner.pass(limit);
            })
        // Without Redis the pass goes on unlocked, so that what is due fails and raises its alert.
        .recover(cause -> locked.get() ? failedFuture(cause) : runner.pass(limit).map(Optional::of))
        .onSuccess(next -> next.ifPresentOrElse(this::wakeBy, this::wakeSoon))
        .onFailure(cause -> wakeSoon());
  }
}
