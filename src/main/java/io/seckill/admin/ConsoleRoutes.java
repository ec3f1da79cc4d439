package io.seckill.admin;

import io.seckill.coupon.Rejection;
import io.seckill.edge.Operator;
import io.seckill.edge.Role;
import io.seckill.http.Site;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Serves the console. Its files hold no data and need no token. */
public final class ConsoleRoutes {
  /** {@code now} lets countdowns run by the server's clock. */
  private record Me(String name, Role role, Instant now) {}

  private static final String FILES = "/console/";

  private final Site site = new Site(ConsoleRoutes.class, "console", "'self'");

  public void addTo(AdminRouter routes) {
    routes.route(HttpMethod.GET, "/me", Role.READ, ConsoleRoutes::me);
    routes.router().get("/").handler(context -> send(context, "index.html"));
    routes
        .router()
        .getWithRegex(FILES + ".+")
        .handler(context -> send(context, context.normalizedPath().substring(FILES.length())));
  }

  private static Future<Me> me(RoutingContext context) {
    Operator operator = AdminRouter.operator(context);
    return Future.succeededFuture(
        new Me(operator.name(), operator.role(), Instant.now().truncatedTo(ChronoUnit.MILLIS)));
  }

  private void send(RoutingContext context, String name) {
    context
        .vertx()
        .executeBlocking(() -> site.file(name).orElseThrow(() -> Rejection.noSuch("file")), false)
        .onSuccess(
            file -> {
              context.response().headers().addAll(file.headers());
              context.response().end(Buffer.buffer(file.bytes()));
            })
        .onFailure(context::fail);
  }
}
