package io.seckill.cli;

import com.google.common.base.Throwables;
import io.seckill.redis.Redis;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds sales on an {@link Understudy} until the JVM has compiled their code, or time is up. A real
 * sale is over sooner than that takes. A failure costs speed only, so it is logged and no more.
 */
final class WarmUp {
  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);

  /** Each sale has a new understudy, so that code for first requests is compiled in too. */
  private static final Duration SALE = Duration.ofSeconds(3);

  private static final Duration GRACE = Duration.ofSeconds(3);
  private static final long QUIET_COMPILER_MILLIS = 200;

  private WarmUp() {}

  /** Never fails, and ends soon after {@code settings.warmUp()} whatever the servers do. */
  static Future<Void> start(Settings settings, Redis redis) {
    if (settings.warmUp().isZero()) {
      return Future.succeededFuture();
    }
    Promise<Void> done = Promise.promise();
    Thread thread =
        new Thread(
            () -> {
              try {
                run(settings, redis);
              } catch (Exception failure) {
                LOG.warn(
                    "The warm-up was cut short, so the first sale may be slower: {}",
                    Throwables.getRootCause(failure).toString());
              } finally {
                done.complete();
              }
            },
            "warm-up");
    thread.setDaemon(true);
    thread.start();
    return done.future()
        .timeout(settings.warmUp().plus(GRACE).toMillis(), TimeUnit.MILLISECONDS)
        .otherwiseEmpty();
  }

  private static void run(Settings settings, Redis redis) throws IOException, TimeoutException {
    long began = System.nanoTime();
    long end = began + settings.warmUp().toNanos();
    long wins = 0;
    long compiled;
    do {
      compiled = compilerMillis();
      try (Understudy understudy = new Understudy(settings, redis)) {
        long left = end - System.nanoTime();
        wins += understudy.sell(Duration.ofNanos(Math.min(left, SALE.toNanos())));
      }
    } while (end - System.nanoTime() > SALE.toNanos() / 4
        && compilerMillis() - compiled > QUIET_COMPILER_MILLIS);
    LOG.info(
        "Warmed up in {} ms, on {} claims that are not kept",
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began),
        wins);
  }

  private static long compilerMillis() {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    return compiler == null ? 0 : compiler.getTotalCompilationTime();
  }
}
