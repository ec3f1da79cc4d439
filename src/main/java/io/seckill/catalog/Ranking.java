package io.seckill.catalog;

import java.util.HashMap;
import java.util.Map;

/**
 * Turns reads into the list of hot keys. It does no I/O, and is told the time.
 *
 * <p>A key's rate is the highest of its rates in the last whole window and in this one so far, here
 * and on all instances. The last window keeps the list steady across a window's edge. A key read at
 * twice that rate or more is a spike, and ranks by its latest rate until the window catches up.
 */
final class Ranking {
  /** A few reads at the very start of a window are no rate. */
  private static final long LEAST_SPAN_MILLIS = 1000;

  private static final long SPIKE_MILLIS = 2000;

  private record Spike(double perSecond, long until) {}

  private final CacheSettings settings;
  private final long windowMillis;
  private final Sums current = new Sums();
  private final Map<String, Spike> spikes = new HashMap<>();
  private Map<String, Double> before = Map.of();
  private Map<String, Double> shared = Map.of();
  private long window;

  Ranking(CacheSettings settings) {
    this.settings = settings;
    windowMillis = settings.hotWindow().toMillis();
  }

  /** Windows are cut from the epoch, so all instances have the same ones. */
  long window(long now) {
    return now / windowMillis;
  }

  /** Takes what all instances have counted in this window and the last. */
  void share(Map<String, Long> inThis, Map<String, Long> inLast, long now) {
    shared = new HashMap<>();
    rate(inThis, span(now), shared);
    rate(inLast, windowMillis, shared);
  }

  /** Adds the reads of the last {@code millis}, and answers reads a second, hottest first. */
  Map<String, Double> rank(Map<String, Long> reads, long millis, long now) {
    if (window(now) != window) {
      Map<String, Long> ended = current.take();
      before = new HashMap<>();
      rate(window(now) == window + 1 ? ended : Map.of(), windowMillis, before);
      window = window(now);
    }
    current.add(reads);
    Map<String, Double> rates = new HashMap<>(before);
    shared.forEach((key, rate) -> rates.merge(key, rate, Math::max));
    rate(current.view(), span(now), rates);
    reads.forEach(
        (key, count) -> {
          double rate = count * 1000.0 / millis;
          if (rate >= settings.spikePerSecond() && rate >= 2 * rates.getOrDefault(key, 0.0)) {
            spikes.put(key, new Spike(rate, now + SPIKE_MILLIS));
          }
        });
    spikes.values().removeIf(spike -> spike.until() <= now);
    spikes.forEach((key, spike) -> rates.merge(key, spike.perSecond(), Math::max));
    return Sums.top(rates, settings.hotKeys());
  }

  private long span(long now) {
    return Math.max(LEAST_SPAN_MILLIS, now % windowMillis);
  }

  private void rate(Map<String, Long> counts, long millis, Map<String, Double> into) {
    counts.forEach(
        (key, count) -> {
          double rate = count * 1000.0 / millis;
          if (rate >= settings.hotPerSecond()) {
            into.merge(key, rate, Math::max);
          }
        });
  }
}
