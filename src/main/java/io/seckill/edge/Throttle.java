package io.seckill.edge;

import io.seckill.coupon.Code;
import io.seckill.coupon.Rejection;
import io.seckill.edge.LocalBuckets.Ask;
import io.seckill.edge.LocalBuckets.Decided;
import io.seckill.edge.Refusals.Reason;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Draws a token from each of a request's buckets, and stops at the first that has none. The buyer's
 * comes first, so a buyer's refused flood takes nothing from their neighbours or from the coupon.
 */
final class Throttle {
  private record Stage(Reason reason, Future<Buyer> refusal) {
    Stage(Reason reason, String detail) {
      this(reason, Future.failedFuture(new Rejection(Code.RATE_LIMITED, detail)));
    }
  }

  private static final CharSequence RETRY_AFTER = HttpHeaders.createOptimized("retry-after");
  private static final List<Stage> STAGES =
      List.of(
          new Stage(Reason.BUYER_RATE, "too many requests from this buyer"),
          new Stage(Reason.ADDRESS_RATE, "too many requests from this address"),
          new Stage(Reason.COUPON_RATE, "too many requests for this coupon"));

  private final LocalBuckets local;
  private final SharedBuckets shared;
  private final Refusals refusals;

  Throttle(LocalBuckets local, SharedBuckets shared, Refusals refusals) {
    this.local = local;
    this.shared = shared;
    this.refusals = refusals;
  }

  /** The buckets are those of {@link Allowances#of}. */
  Future<Buyer> draw(HttpServerRequest request, Buyer buyer, @Nullable Bucket[] buckets) {
    return draw(request, buyer, buckets, 0);
  }

  private Future<Buyer> draw(
      HttpServerRequest request, Buyer buyer, @Nullable Bucket[] buckets, int from) {
    double now = local.now();
    for (int next = from; next < buckets.length; next++) {
      int stage = next;
      Bucket bucket = buckets[stage];
      LocalBuckets.Take take = bucket == null ? Decided.GRANTED : local.take(bucket, now);
      if (take == Decided.REFUSED) {
        return refuse(request, buckets, stage, now);
      }
      if (take instanceof Ask ask) {
        return shared
            .confirm(ask)
            .compose(
                granted ->
                    granted
                        ? draw(request, buyer, buckets, stage + 1)
                        : refuse(request, buckets, stage, local.now()));
      }
    }
    return Future.succeededFuture(buyer);
  }

  /** A retry needs a token from every bucket, so it is told to wait for the slowest. */
  private Future<Buyer> refuse(
      HttpServerRequest request, @Nullable Bucket[] buckets, int stage, double now) {
    double micros = 1;
    for (Bucket bucket : buckets) {
      micros = bucket == null ? micros : Math.max(micros, local.delay(bucket, now));
    }
    request.response().putHeader(RETRY_AFTER, Long.toString((long) Math.ceil(micros / 1e6)));
    refusals.count(STAGES.get(stage).reason());
    return STAGES.get(stage).refusal();
  }
}
