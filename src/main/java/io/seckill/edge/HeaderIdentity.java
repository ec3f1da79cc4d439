package io.seckill.edge;

import io.seckill.coupon.Rejection;
import io.seckill.http.HeaderText;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;

/** Believes the headers of a proxy that has signed the buyer in. */
final class HeaderIdentity implements Identity {
  private static final CharSequence ID = HttpHeaders.createOptimized("x-user-id");
  private static final CharSequence TIER = HttpHeaders.createOptimized("x-user-tier");

  @Override
  public Future<Buyer> identify(HttpServerRequest request, Peer peer) {
    try {
      return Future.succeededFuture(buyer(request, peer));
    } catch (Rejection refused) {
      return Future.failedFuture(refused);
    }
  }

  private static Buyer buyer(HttpServerRequest request, Peer peer) {
    if (!peer.namesBuyers()) {
      throw Bearer.refusal("X-User-Id is believed only from the addresses in auth.headerSources");
    }
    String id = single(request, ID, "X-User-Id");
    if (id.isEmpty()) {
      throw Bearer.refusal("X-User-Id is required");
    }
    String tier = single(request, TIER, "X-User-Tier");
    return new Buyer(
        HeaderText.opaque("X-User-Id", id),
        tier.isEmpty() ? Buyer.DEFAULT_TIER : HeaderText.opaque("X-User-Tier", tier));
  }

  /**
   * Of two values, one is the client's own, passed on by a proxy that adds and does not replace.
   */
  private static String single(HttpServerRequest request, CharSequence header, String name) {
    List<String> values = request.headers().getAll(header);
    if (values.size() > 1) {
      throw Rejection.invalid(name + " must be given once");
    }
    return values.isEmpty() ? "" : values.get(0);
  }
}
