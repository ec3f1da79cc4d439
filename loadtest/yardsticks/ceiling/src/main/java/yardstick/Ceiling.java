package yardstick;

import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;

/**
 * Answers every request with constant bytes: the most that Vert.x can serve on a machine. The
 * system properties {@code port}, {@code status} and {@code body} replace the defaults.
 */
public final class Ceiling extends VerticleBase {
  private static final Buffer BODY =
      Buffer.buffer(System.getProperty("body", "{\"code\":\"sold_out\"}"));
  private static final int STATUS = Integer.getInteger("status", 409);

  @Override
  public Future<?> start() {
    return vertx
        .createHttpServer(new HttpServerOptions().setHttp2ClearTextEnabled(false))
        .requestHandler(
            request ->
                request
                    .response()
                    .setStatusCode(STATUS)
                    .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                    .end(BODY))
        .listen(Integer.getInteger("port", 22080), "127.0.0.1");
  }

  public static void main(String[] args) {
    Vertx vertx = Vertx.vertx(new VertxOptions().setPreferNativeTransport(true));
    int loops = Runtime.getRuntime().availableProcessors();
    vertx.deployVerticle(Ceiling::new, new DeploymentOptions().setInstances(loops)).await();
  }
}
