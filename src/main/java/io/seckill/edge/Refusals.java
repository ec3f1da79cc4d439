package io.seckill.edge;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Arrays;
import java.util.Locale;

/** Counts what the edge turns away. A crowd's refusals are too many to log. */
final class Refusals {
  enum Reason {
    UNAUTHENTICATED,
    BUYER_RATE,
    ADDRESS_RATE,
    COUPON_RATE,
    IN_FLIGHT,
    LOOP_DELAY,
    CONNECTIONS,
    MALFORMED,
    TIMEOUT
  }

  private final Counter[] counters;

  Refusals(MeterRegistry meters) {
    counters =
        Arrays.stream(Reason.values())
            .map(
                reason ->
                    Counter.builder("seckill.edge.refusals")
                        .description("Requests and connections turned away before any route's work")
                        .tag("reason", reason.name().toLowerCase(Locale.ROOT))
                        .register(meters))
            .toArray(Counter[]::new);
  }

  void count(Reason reason) {
    counters[reason.ordinal()].increment();
  }
}
