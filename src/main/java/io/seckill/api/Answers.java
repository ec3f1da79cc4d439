package io.seckill.api;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.seckill.claim.Outcome;
import io.seckill.coupon.Code;
import io.seckill.http.Bodies;
import io.seckill.http.Problems;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;

/** Sends the answers to claims, and counts them by outcome. */
public final class Answers {
  private static final CharSequence RETRY_AFTER = HttpHeaders.createOptimized("retry-after");

  private final Counter won;
  private final Counter repeated;
  private final Counter pending;
  private final Map<Code, Counter> refused = new EnumMap<>(Code.class);

  public Answers(MeterRegistry metrics) {
    Function<String, Counter> counter =
        outcome ->
            Counter.builder("seckill.claims")
                .description("Answers to requests for units")
                .tag("outcome", outcome)
                .register(metrics);
    won = counter.apply("won");
    repeated = counter.apply("repeated");
    pending = counter.apply("pending");
    for (Code code : Code.values()) {
      refused.put(code, counter.apply(code.text()));
    }
  }

  void send(HttpServerRequest request, Outcome outcome) {
    if (outcome instanceof Outcome.Refused refusal) {
      count(refusal.code());
      if (refusal.code() == Code.IDEMPOTENCY_MISMATCH) {
        Problems.send(request, refusal.code(), "quantity differs from that of the first request");
      } else {
        Problems.send(request, refusal.code());
      }
    } else if (outcome instanceof Outcome.Won win) {
      won.increment();
      Bodies.send(request, 201, win.claim());
    } else if (outcome instanceof Outcome.Repeated repeat) {
      repeated.increment();
      Bodies.send(request, 200, repeat.claim());
    } else if (outcome instanceof Outcome.Undecided undecided) {
      pending.increment();
      request.response().putHeader(RETRY_AFTER, "1");
      Bodies.send(request, 202, undecided.claim());
    }
  }

  void fail(HttpServerRequest request, Throwable failure) {
    count(Problems.send(request, failure));
  }

  private void count(Code code) {
    requireNonNull(refused.get(code)).increment();
  }
}
