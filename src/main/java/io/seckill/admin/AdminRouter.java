package io.seckill.admin;

import static java.util.Objects.requireNonNull;

import io.seckill.coupon.Code;
import io.seckill.coupon.Names;
import io.seckill.coupon.Rejection;
import io.seckill.edge.AdminTokens;
import io.seckill.edge.Operator;
import io.seckill.edge.Role;
import io.seckill.http.Bodies;
import io.seckill.http.Problems;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The management port's router. Nothing under {@code /admin} answers without a token. */
public final class AdminRouter {
  /** An answer with another status than 200. */
  record Reply(int status, Object body) {}

  private static final String BASE = "/admin/v1";
  private static final String OPERATOR = "operator";

  private final Router router;

  public AdminRouter(Vertx vertx, AdminTokens tokens) {
    router = Router.router(vertx);
    router
        .route("/admin/*")
        .handler(context -> context.put(OPERATOR, tokens.identify(context.request())).next());
    router
        .route()
        .failureHandler(
            context -> {
              if (context.failure() == null || context.statusCode() == 400) {
                Problems.send(
                    context.request(),
                    context.statusCode() == 404 ? Code.NOT_FOUND : Code.INVALID_REQUEST);
              } else {
                Problems.send(context.request(), context.failure());
              }
            });
    router.errorHandler(
        400,
        context ->
            Problems.send(
                context.request(),
                Code.INVALID_REQUEST,
                "the path or query is not percent-encoded properly"));
    router.errorHandler(404, context -> Problems.send(context.request(), Code.NOT_FOUND));
    router.errorHandler(405, context -> Problems.send(context.request(), Code.METHOD_NOT_ALLOWED));
  }

  /** For routes that need no token, and for serving. */
  public Router router() {
    return router;
  }

  /**
   * Adds a route under {@code /admin/v1}. Its result is sent as JSON, unless it has answered by
   * itself. A route that wants the body must start reading it before it returns.
   */
  void route(
      HttpMethod method, String path, Role role, Function<RoutingContext, Future<?>> answer) {
    route(method, path, role, request -> true, answer);
  }

  /** As above, for the requests that {@code wanted} picks. The others go to a later route. */
  void route(
      HttpMethod method,
      String path,
      Role role,
      Predicate<HttpServerRequest> wanted,
      Function<RoutingContext, Future<?>> answer) {
    router
        .route(method, BASE + path)
        .handler(
            context -> {
              if (!wanted.test(context.request())) {
                context.next();
                return;
              }
              operator(context).require(role);
              answer
                  .apply(context)
                  .onSuccess(result -> send(context, result))
                  .onFailure(failure -> Problems.send(context.request(), failure));
            });
  }

  private static void send(RoutingContext context, @Nullable Object result) {
    if (result instanceof Reply reply) {
      Bodies.send(context.request(), reply.status(), reply.body());
    } else if (result != null && !context.response().ended()) {
      Bodies.send(context.request(), 200, result);
    }
  }

  static Operator operator(RoutingContext context) {
    return requireNonNull(context.get(OPERATOR));
  }

  /** The {@code :id} of a route about a coupon that must exist. */
  static String couponId(RoutingContext context) {
    return Optional.ofNullable(context.pathParam("id"))
        .filter(Names::isCouponId)
        .orElseThrow(() -> Rejection.noSuch("coupon"));
  }
}
