package io.seckill.events;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.seckill.coupon.Json;
import io.seckill.flow.Busy;
import io.seckill.flow.Contexts;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.kafka.client.producer.KafkaProducer;
import io.vertx.kafka.client.producer.KafkaProducerRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.jspecify.annotations.Nullable;

/** A producer that never blocks, queues a bounded number of messages, and fails within seconds. */
public final class Kafka {
  /** {@code contentType} becomes the header of that name. */
  public record Message(String key, String value, @Nullable String contentType) {
    public Message(String key, String value) {
      this(key, value, null);
    }
  }

  private static final int MAX_IN_FLIGHT = 50_000;
  private static final int METADATA_TRIES = 20;
  private static final long METADATA_PAUSE_MILLIS = 100;
  private static final long CLOSE_MILLIS = 1000;

  private final Vertx vertx;
  private final Context owner;
  private final KafkaSettings settings;
  private @Nullable Future<KafkaProducer<String, String>> producer;
  private int inFlight;

  /** The caller's event loop owns the producer; any thread may send. */
  public Kafka(Vertx vertx, KafkaSettings settings) {
    this.vertx = vertx;
    this.owner = vertx.getOrCreateContext();
    this.settings = settings;
  }

  public KafkaSettings settings() {
    return settings;
  }

  /** What any client needs to reach the brokers. It holds the password. */
  public Map<String, String> clientConfig() {
    Map<String, String> config = new HashMap<>();
    config.put("bootstrap.servers", requireNonNull(settings.servers()));
    config.put("enable.metrics.push", "false");
    config.put(
        "security.protocol",
        (settings.user() == null ? "" : "SASL_") + (settings.tls() ? "SSL" : "PLAINTEXT"));
    if (settings.caFile() != null) {
      config.put("ssl.truststore.type", "PEM");
      config.put("ssl.truststore.location", settings.caFile().toString());
    }
    if (settings.saslMechanism() != null) {
      Class<?> login =
          settings.saslMechanism().equals("PLAIN")
              ? PlainLoginModule.class
              : ScramLoginModule.class;
      config.put("sasl.mechanism", settings.saslMechanism());
      config.put(
          "sasl.jaas.config",
          "%s required username=%s password=%s;"
              .formatted(
                  login.getName(),
                  Json.text(requireNonNull(settings.user())),
                  Json.text(requireNonNull(settings.password()).reveal())));
    }
    return config;
  }

  /** Succeeds when the brokers have every message. After a failure they may have any of them. */
  public Future<Void> send(String topic, List<Message> messages) {
    return Contexts.on(
        owner,
        () -> {
          if (inFlight + messages.size() > MAX_IN_FLIGHT) {
            return failedFuture(new Busy("too many messages wait for Kafka"));
          }
          inFlight += messages.size();
          return producer()
              .compose(
                  open ->
                      known(open, topic, METADATA_TRIES)
                          .compose(
                              ready ->
                                  Future.join(
                                      messages.stream()
                                          .map(message -> open.send(record(topic, message)))
                                          .toList())))
              .onComplete(done -> inFlight -= messages.size())
              .mapEmpty();
        });
  }

  private static KafkaProducerRecord<String, String> record(String topic, Message message) {
    KafkaProducerRecord<String, String> record =
        KafkaProducerRecord.create(topic, message.key(), message.value());
    return message.contentType() == null
        ? record
        : record.addHeader("content-type", message.contentType());
  }

  private Future<?> known(KafkaProducer<String, String> open, String topic, int tries) {
    return open.partitionsFor(topic)
        .mapEmpty()
        .recover(
            unknown ->
                tries == 1
                    ? failedFuture(unknown)
                    : vertx
                        .timer(METADATA_PAUSE_MILLIS)
                        .compose(later -> known(open, topic, tries - 1).mapEmpty()));
  }

  /** Making one resolves names, which blocks and can fail while the brokers are away. */
  private Future<KafkaProducer<String, String>> producer() {
    if (producer == null || producer.failed()) {
      Map<String, String> config = clientConfig();
      config.putAll(
          Map.of(
              "acks",
              "all",
              "enable.idempotence",
              "true",
              "max.block.ms",
              "0",
              "request.timeout.ms",
              "3000",
              "delivery.timeout.ms",
              "5000",
              "batch.size",
              "131072",
              "buffer.memory",
              "67108864"));
      producer =
          owner.executeBlocking(
              () ->
                  KafkaProducer.create(vertx, config, String.class, String.class)
                      .exceptionHandler(alsoToldToTheSender -> {}),
              false);
    }
    return producer;
  }

  public Future<Void> close() {
    return Contexts.on(
        owner,
        () ->
            producer == null || producer.failed()
                ? succeededFuture()
                : producer.compose(open -> open.close(CLOSE_MILLIS)));
  }
}
