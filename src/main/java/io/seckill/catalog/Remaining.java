package io.seckill.catalog;

import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.seckill.coupon.Tally;
import io.seckill.ledger.Tallies;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Picks the figure of units left that a page shows. One event loop owns it. */
final class Remaining {
  private static final Duration FRESH = Duration.ofMillis(500);
  private static final long PATIENCE_MILLIS = 100;
  private static final int MAX_TALLIES = 10_000;

  private final LoadingCache<String, Future<Tally>> tallies;

  Remaining(Tallies ledger) {
    tallies =
        Caffeine.newBuilder().maximumSize(MAX_TALLIES).expireAfterWrite(FRESH).build(ledger::get);
  }

  /**
   * For a coupon whose shelf is not ready, or cannot be reached. The page's own figure stands if
   * nothing can have sold since it was built, or if the ledger is slow.
   */
  Future<Long> withoutShelf(String couponId, Stored.Head head) {
    long now = System.currentTimeMillis();
    if (now < head.startsAt()
        || head.builtAt() >= head.closesAt()
        || now - head.builtAt() < FRESH.toMillis()) {
      return succeededFuture(head.remaining());
    }
    return tallies
        .get(couponId)
        .timeout(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
        .map(
            tally ->
                tally.couponVersion() < head.version()
                    ? head.remaining()
                    : (long) tally.remaining())
        .otherwise(head.remaining());
  }
}
