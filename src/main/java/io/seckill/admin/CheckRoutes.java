package io.seckill.admin;

import io.seckill.check.PreSale;
import io.seckill.edge.Role;
import io.vertx.core.http.HttpMethod;

/** The pre-sale check. It answers 200 whatever it finds. */
public final class CheckRoutes {
  private final PreSale check;

  public CheckRoutes(PreSale check) {
    this.check = check;
  }

  public void addTo(AdminRouter routes) {
    routes.route(HttpMethod.GET, "/check", Role.READ, context -> check.servers());
    routes.route(
        HttpMethod.GET,
        "/coupons/:id/check",
        Role.READ,
        context -> check.sale(AdminRouter.couponId(context)));
  }
}
