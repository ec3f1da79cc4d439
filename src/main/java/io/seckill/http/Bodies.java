package io.seckill.http;

import io.seckill.coupon.Code;
import io.seckill.coupon.Json;
import io.seckill.coupon.Rejection;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;

/** Reads request bodies up to a bound, and sends JSON ones. */
public final class Bodies {
  public static final CharSequence JSON = HttpHeaders.createOptimized("application/json");

  private Bodies() {}

  /** Call it in the turn that delivered the request, before any of the body is dropped. */
  public static Future<byte[]> read(HttpServerRequest request, int maxBytes) {
    Promise<byte[]> whole = Promise.promise();
    Buffer body = Buffer.buffer();
    request
        .handler(
            chunk -> {
              if (body.length() + chunk.length() <= maxBytes) {
                body.appendBuffer(chunk);
              } else {
                whole.tryFail(
                    new Rejection(Code.TOO_LARGE, "body must be at most " + maxBytes + " bytes"));
              }
            })
        .exceptionHandler(cut -> whole.tryFail(Rejection.invalid("body did not arrive whole")))
        .endHandler(end -> whole.tryComplete(body.getBytes()));
    return whole.future();
  }

  public static Future<Void> send(HttpServerRequest request, int status, Object value) {
    return request
        .response()
        .setStatusCode(status)
        .putHeader(HttpHeaders.CONTENT_TYPE, JSON)
        .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
        .end(Buffer.buffer(Json.bytes(value)));
  }
}
