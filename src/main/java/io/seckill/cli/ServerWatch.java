package io.seckill.cli;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.seckill.flow.Ticker;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports whether Redis and the ledger answer, and warns once of settings that hurt. */
final class ServerWatch {
  private static final Logger LOG = LoggerFactory.getLogger(ServerWatch.class);
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private ServerWatch() {}

  /** {@code probe} answers the server's warnings. */
  static void start(
      Vertx vertx, String server, Supplier<Future<List<String>>> probe, MeterRegistry metrics) {
    AtomicBoolean up = new AtomicBoolean(true);
    Set<String> told = new HashSet<>();
    Gauge.builder("seckill.server.up", () -> up.get() ? 1 : 0)
        .tag("server", server)
        .register(metrics);
    Supplier<Future<?>> look =
        () ->
            probe
                .get()
                .onComplete(answer -> up.set(answer.succeeded()))
                .onSuccess(warnings -> warnings.stream().filter(told::add).forEach(LOG::warn));
    look.get().onComplete(first -> Ticker.start(vertx, "Reaching " + server, PAUSE, look));
  }
}
