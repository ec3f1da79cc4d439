package io.seckill.stock;

import io.seckill.coupon.Claim;
import io.seckill.flow.Loops;
import io.seckill.ledger.Ledger;
import io.seckill.shelf.Pending;
import io.seckill.shelf.Shard;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Has the ledger decide pending entries: a gateway's own at once, and any that were left behind.
 */
public final class Settler {
  private final Vertx vertx;
  private final Ledger ledger;

  Settler(Vertx vertx, Ledger ledger) {
    this.vertx = vertx;
    this.ledger = ledger;
  }

  /** The claims that stand, by id. Buyers do not wait for the entry to leave the shelf. */
  public Future<Map<UUID, Claim>> settle(Pending pending) {
    return ledger.settle(pending.handout()).onSuccess(standing -> pending.shard().settled(pending));
  }

  /** Settles entries of at least {@code age}, for at most {@code rounds} reads of the shard. */
  Future<Void> sweep(Shard shard, Duration age, int rounds) {
    AtomicInteger round = new AtomicInteger();
    return Loops.whileTrue(
        vertx,
        () ->
            shard
                .overdue(age)
                .compose(
                    entries ->
                        Future.all(
                                entries.stream()
                                    .map(
                                        pending ->
                                            ledger
                                                .settle(pending.handout())
                                                .compose(standing -> shard.settled(pending)))
                                    .toList())
                            .map(all -> !entries.isEmpty() && round.incrementAndGet() < rounds)));
  }
}
