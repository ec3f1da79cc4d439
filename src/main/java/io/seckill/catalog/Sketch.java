package io.seckill.catalog;

import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts the frequent keys of a stream in fixed memory, without allocating.
 *
 * <p>A key has four slots to choose from. One that finds them taken by others wears the weakest
 * down by one, and takes the slot once it is empty. Rare keys so fight over the weakest slot and
 * leave the frequent ones alone, and a count is never too high.
 *
 * <p>One thread counts. Another may drain once the first has moved to another sketch: a count that
 * is still under way is at worst lost.
 */
final class Sketch {
  private static final int WAYS = 4;
  private static final int BUCKET_BITS = 10;
  private static final int SLOTS = WAYS << BUCKET_BITS;
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  private final @Nullable String[] keys = new String[SLOTS];
  private final int[] hashes = new int[SLOTS];
  private final int[] counts = new int[SLOTS];

  void count(String key) {
    int hash = key.hashCode();
    int first = ((hash * GOLDEN_RATIO) >>> (Integer.SIZE - BUCKET_BITS)) * WAYS;
    for (int slot = first; slot < first + WAYS; slot++) {
      if (hashes[slot] == hash && key.equals(keys[slot])) {
        counts[slot]++;
        return;
      }
    }
    int weakest = first;
    for (int slot = first + 1; slot < first + WAYS; slot++) {
      weakest = counts[slot] < counts[weakest] ? slot : weakest;
    }
    if (counts[weakest] > 1) {
      counts[weakest]--;
    } else {
      keys[weakest] = key;
      hashes[weakest] = hash;
      counts[weakest] = 1;
    }
  }

  /** Hands over every count, and starts afresh. */
  void drain(ObjIntConsumer<String> to) {
    for (int slot = 0; slot < SLOTS; slot++) {
      String key = keys[slot];
      if (key != null) {
        to.accept(key, counts[slot]);
        keys[slot] = null;
      }
      counts[slot] = 0;
    }
  }
}
