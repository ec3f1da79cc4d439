package io.seckill.edge.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.seckill.edge.AuthSettings;
import io.seckill.flow.Busy;
import io.seckill.flow.Failures;
import io.seckill.flow.SingleFlight;
import io.seckill.flow.Ticker;
import io.seckill.settings.InvalidSettings;
import io.seckill.settings.Secret;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.security.Provider;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The keys in force. They follow the issuer's rotation, and outlast the issuer's outages. */
final class KeyRing {
  private static final Logger LOG = LoggerFactory.getLogger(KeyRing.class);
  private static final int MIN_SECRET_BYTES = 32;

  /** Made-up tokens cannot make the gateway call the issuer more often than this. */
  private static final Duration EARLY_READ_PAUSE = Duration.ofSeconds(5);

  /** Tokens that may wait for such a read, and for how long. The issuer may hang. */
  private static final int MAX_WAITING = 1024;

  private static final long WAIT_MILLIS = 2000;

  private final AuthSettings settings;
  private final List<KeySource> sources;
  private final SingleFlight<String, Void> reading;
  private final Failures failures;
  private final AtomicInteger waiting = new AtomicInteger();
  private List<String> texts = List.of();
  private volatile @Nullable Provider provider;
  private volatile @Nullable Verifier verifier;
  private volatile long nextEarlyRead = System.nanoTime();

  private KeyRing(Vertx vertx, AuthSettings settings, MeterRegistry meters) {
    failures = new Failures("keys", meters);

    this.settings = settings;
    sources = KeySource.of(vertx, settings);
    reading = new SingleFlight<>(vertx.getOrCreateContext(), 1);
  }

  static Future<KeyRing> start(Vertx vertx, AuthSettings settings, MeterRegistry meters) {
    Secret secret = settings.jwtSecret();
    if (secret != null && secret.reveal().getBytes(UTF_8).length < MIN_SECRET_BYTES) {
      LOG.warn("auth.jwtSecret is under 32 bytes: it can be guessed from any one token");
    }
    KeyRing ring = new KeyRing(vertx, settings, meters);
    Future<Optional<Provider>> loaded =
        ring.hasPublicKeys()
            ? vertx.executeBlocking(NativeCrypto::load)
            : Future.succeededFuture(Optional.empty());
    return loaded
        .compose(
            provider -> {
              ring.provider = provider.orElse(null);
              return ring.read();
            })
        .map(
            first -> {
              if (ring.hasPublicKeys()) {
                Ticker.start(vertx, "Reading the JWT keys", settings.jwksRefresh(), ring::refresh);
              }
              return ring;
            });
  }

  boolean hasPublicKeys() {
    return !sources.isEmpty();
  }

  /** Whether a check takes microseconds, and so may run on an event loop. */
  boolean isQuick() {
    return provider != null || !hasPublicKeys();
  }

  Verifier verifier() {
    return requireNonNull(verifier);
  }

  /**
   * For a token that no key fits: the issuer may have rotated since the last read. A read that
   * fails leaves the keys in force. While one takes too long, this fails with {@link Busy}.
   */
  Future<Verifier> latest() {
    if (System.nanoTime() - nextEarlyRead < 0) {
      return Future.succeededFuture(verifier());
    }
    if (waiting.incrementAndGet() > MAX_WAITING) {
      waiting.decrementAndGet();
      return Future.failedFuture(new Busy("too many tokens wait for the issuer's keys"));
    }
    return refresh()
        .andThen(
            ended -> {
              nextEarlyRead = System.nanoTime() + EARLY_READ_PAUSE.toNanos();
              waiting.decrementAndGet();
            })
        .timeout(WAIT_MILLIS, TimeUnit.MILLISECONDS)
        .transform(
            read ->
                read.succeeded()
                    ? Future.succeededFuture(verifier())
                    : Future.failedFuture(new Busy("the issuer's keys are still being read")));
  }

  /** Never fails: a failure is counted and logged. */
  private Future<Void> refresh() {
    return reading.run("keys", () -> failures.watch("the JWT issuer", read()).otherwiseEmpty());
  }

  private Future<Void> read() {
    return Future.all(sources.stream().map(source -> source.text().get()).toList())
        .map(all -> adopt(all.list()))
        .mapEmpty();
  }

  private Verifier adopt(List<String> fresh) {
    if (verifier == null || !fresh.equals(texts)) {
      List<SigningKey> keys = new ArrayList<>();
      if (settings.jwtSecret() != null) {
        keys.add(SigningKey.of(settings.jwtSecret()));
      }
      for (int i = 0; i < fresh.size(); i++) {
        if (!keys.addAll(PublicKeys.in(fresh.get(i), provider))) {
          throw new InvalidSettings(sources.get(i).setting() + " has no RS256 or ES256 public key");
        }
      }
      verifier = new Verifier(keys, isQuick(), settings, System::currentTimeMillis);
      texts = fresh;
    }
    return verifier();
  }
}
