package io.seckill.claim;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import io.seckill.coupon.Code;
import io.seckill.shelf.Shard;
import io.seckill.shelf.Shelf;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Refuses from memory what cannot win on one shard, for one event loop.
 *
 * <p>A holder must still get their claim back, so the gate keeps a filter of holders and lets those
 * through. A poll reads "closed" and the new holders in one atomic step. That verdict is a lease,
 * counted from when the poll was sent, and a shelf that reopens waits a lease before anyone wins.
 * So nobody can become a holder while a gate that does not know them still refuses.
 *
 * <p>Requests renew the lease; there is no timer, and a coupon that nobody asks for costs nothing.
 */
final class Gate {
  /** Past this many holders the filter would crowd the heap, and Redis does the refusing. */
  private static final int MAX_HOLDERS = 5_000_000;

  private static final double FALSE_HOLDERS = 0.0005;
  private static final long RENEW_NANOS = TimeUnit.MILLISECONDS.toNanos(Shelf.LEASE_MILLIS / 2);
  private static final long MIN_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Shard shard;
  private final Runnable onPoll;
  private @Nullable BloomFilter<Integer> holders;
  private int capacity;
  private int known;
  private long epoch;
  private long connection;
  private Code refusal = Code.SOLD_OUT;
  private int limit;
  private long leasedUntil = System.nanoTime();
  private long nextPoll = leasedUntil;
  private boolean polling;

  Gate(Shard shard, Runnable onPoll) {
    this.shard = shard;
    this.onPoll = onPoll;
  }

  /** Why the request cannot win, or null if the shelf must decide. */
  @Nullable Code refusal(int print, int quantity, long now) {
    BloomFilter<Integer> filter = holders;
    if (filter == null || now - leasedUntil >= 0) {
      return null;
    }
    renew(now);
    if (filter.mightContain(print)) {
      return null;
    }
    return quantity > limit ? Code.LIMIT_REACHED : refusal;
  }

  /** Asks for a lease, unless one was asked for just now. */
  void renew(long now) {
    if (!polling && now - nextPoll >= 0) {
      poll();
    }
  }

  private void poll() {
    polling = true;
    onPoll.run();
    if (connection != shard.connection()) {
      // Redis may have been rolled back: what follows the known fingerprints may have changed.
      connection = shard.connection();
      forget();
    }
    long sent = System.nanoTime();
    nextPoll = sent + MIN_PAUSE_NANOS;
    shard
        .poll(epoch, known)
        .onComplete(
            (reply, failure) -> {
              polling = false;
              if (failure == null && reply.isPresent() && connection == shard.connection()) {
                learn(reply.get(), sent);
              } else {
                leasedUntil = sent;
              }
            });
  }

  private void learn(Shard.Closed closed, long sent) {
    leasedUntil = sent;
    if (closed.epoch() != epoch) {
      epoch = closed.epoch();
      forget();
    }
    if (closed.holders() > MAX_HOLDERS) {
      nextPoll = sent + RENEW_NANOS;
      return;
    }
    if (holders != null && (closed.holders() > capacity || closed.holders() < known)) {
      forget();
      poll();
      return;
    }
    if (holders == null) {
      capacity = closed.holders() + closed.holders() / 4 + 64;
      holders = BloomFilter.create(Funnels.integerFunnel(), capacity, FALSE_HOLDERS);
    }
    for (; closed.prints().hasRemaining(); known++) {
      holders.put(closed.prints().get());
    }
    if (known < closed.holders()) {
      poll();
      return;
    }
    refusal = closed.refusal();
    limit = closed.limit();
    leasedUntil = sent + TimeUnit.MILLISECONDS.toNanos(closed.leaseMillis());
    nextPoll = sent + RENEW_NANOS;
  }

  private void forget() {
    holders = null;
    known = 0;
  }
}
