package io.seckill.claim;

import io.seckill.coupon.Holding;
import io.seckill.flow.Loops;
import io.seckill.flow.Ticker;
import io.seckill.ledger.Holdings;
import io.seckill.ledger.Moves;
import io.seckill.stock.Stock;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;

/** Expires claims whose hold or validity has run out. Every instance does; the ledger lets one. */
public final class Expiry {
  private static final Duration ROUND = Duration.ofSeconds(1);

  private final Vertx vertx;
  private final Moves moves;
  private final Stock stock;

  public Expiry(Vertx vertx, Moves moves, Stock stock) {
    this.vertx = vertx;
    this.moves = moves;
    this.stock = stock;
  }

  /** Two jobs, so that a million claims that outlive their coupon delay no hold. */
  public void start() {
    Ticker.start(
        vertx,
        "Expiring holds",
        ROUND,
        () -> Loops.whileTrue(vertx, () -> moves.lapsed().compose(this::expire)));
    Ticker.start(
        vertx,
        "Expiring coupons",
        ROUND,
        () ->
            moves
                .outlived()
                .compose(couponIds -> Loops.each(vertx, couponIds, 1, this::expireAll)));
  }

  private Future<Void> expireAll(String couponId) {
    return Holdings.eachPage(
        vertx, Moves.EXPIRY_BATCH, after -> moves.unspent(couponId, after), this::expire);
  }

  /** Answers whether there may be more. */
  private Future<Boolean> expire(List<Holding> due) {
    return moves
        .expire(due)
        .map(
            expired -> {
              if (expired > 0) {
                stock.release();
              }
              return expired > 0 && due.size() == Moves.EXPIRY_BATCH;
            });
  }
}
