package io.seckill.events;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.annotation.JsonRawValue;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.seckill.coupon.Json;
import io.seckill.flow.Loops;
import io.seckill.flow.Ticker;
import io.seckill.ledger.Outbox;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Publishes the outbox, oldest first, and deletes what Kafka has. One instance does at a time. */
public final class Relay {
  /** A CloudEvent 1.0. A claim's version names its move, so a second delivery has the same id. */
  private record Event(
      String specversion,
      String id,
      String source,
      String type,
      String subject,
      @JsonRawValue String time,
      String datacontenttype,
      @JsonRawValue String data) {}

  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final Duration LEASE = Duration.ofSeconds(4);
  private static final long RENEW_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int ROWS = 32;
  private static final String CONTENT_TYPE = "application/cloudevents+json; charset=UTF-8";

  /** Once it has caught up. A few large waves cost the brokers less than many small ones. */
  private static final long GATHER_MILLIS = 50;

  private final Vertx vertx;
  private final Outbox outbox;
  private final Kafka kafka;
  private final String name = UUID.randomUUID().toString();
  private final Counter published;
  private long askedAt = System.nanoTime() - RENEW_NANOS;
  private boolean leading;
  private volatile @Nullable Instant oldest;
  private volatile boolean reachable = true;

  public Relay(Vertx vertx, Outbox outbox, Kafka kafka, MeterRegistry metrics) {
    this.vertx = vertx;
    this.outbox = outbox;
    this.kafka = kafka;
    published =
        Counter.builder("seckill.events.published")
            .description("Claim events that Kafka acknowledged")
            .register(metrics);
    Gauge.builder("seckill.outbox.lag", this::lagSeconds)
        .baseUnit("seconds")
        .description("Age of the oldest event that waits; 0 unless this instance relays")
        .register(metrics);
    Gauge.builder("seckill.server.up", () -> reachable ? 1 : 0)
        .tag("server", "kafka")
        .register(metrics);
  }

  public void start() {
    Ticker.start(
        vertx,
        "Publishing events",
        PAUSE,
        () ->
            Loops.whileTrue(
                vertx,
                () -> lead().compose(leads -> leads ? publishSome() : succeededFuture(false))));
  }

  private double lagSeconds() {
    Instant since = oldest;
    return since == null ? 0 : Duration.between(since, Instant.now()).toMillis() / 1000.0;
  }

  private Future<Boolean> lead() {
    if (System.nanoTime() - askedAt < RENEW_NANOS) {
      return succeededFuture(leading);
    }
    askedAt = System.nanoTime();
    return outbox
        .lease(name, LEASE)
        .onSuccess(
            leads -> {
              leading = leads;
              if (!leads) {
                oldest = null;
                reachable = true;
              }
            });
  }

  private Future<Boolean> publishSome() {
    return outbox
        .oldest(ROWS)
        .compose(
            rows -> {
              oldest = rows.isEmpty() ? null : rows.get(0).at();
              if (rows.isEmpty()) {
                return succeededFuture(false);
              }
              List<Outbox.Entry> wave = untilAClaimRepeats(rows);
              List<Kafka.Message> messages = wave.stream().flatMap(Relay::messages).toList();
              return kafka
                  .send(kafka.settings().claimsTopic(), messages)
                  .onComplete(sent -> reachable = sent.succeeded())
                  .onSuccess(sent -> published.increment(messages.size()))
                  .compose(sent -> outbox.delete(wave))
                  .compose(
                      deleted ->
                          wave.size() == rows.size() && rows.size() < ROWS
                              ? vertx.timer(GATHER_MILLIS)
                              : succeededFuture())
                  .map(true);
            });
  }

  /** A claim's next event leaves only once Kafka has the last, so no failure can reorder them. */
  static List<Outbox.Entry> untilAClaimRepeats(List<Outbox.Entry> rows) {
    Set<UUID> seen = new HashSet<>();
    return rows.stream()
        .takeWhile(row -> row.claims().stream().allMatch(claim -> seen.add(claim.id())))
        .toList();
  }

  private static Stream<Kafka.Message> messages(Outbox.Entry row) {
    String type = row.move().eventType();
    String time = Json.text(row.at());
    return row.claims().stream()
        .map(
            claim -> {
              String claimId = claim.id().toString();
              Event event =
                  new Event(
                      "1.0",
                      claimId + "." + claim.version(),
                      "/seckill/coupons/" + claim.couponId(),
                      type,
                      claimId,
                      time,
                      "application/json",
                      claim.json());
              return new Kafka.Message(claimId, Json.text(event), CONTENT_TYPE);
            });
  }
}
