package io.seckill.loadtest;

import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.constantUsersPerSec;
import static io.gatling.javaapi.core.CoreDsl.details;
import static io.gatling.javaapi.core.CoreDsl.global;
import static io.gatling.javaapi.core.CoreDsl.nothingFor;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static io.gatling.javaapi.http.HttpDsl.http;

import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.PopulationBuilder;
import io.gatling.javaapi.core.Simulation;

/** One whole sale, with buyers arriving at a set rate whether or not the gateway keeps up. */
public final class SaleSimulation extends Simulation {
  private final Options options = Options.fromEnvironment();

  public SaleSimulation() {
    String coupon = "gatling-" + System.currentTimeMillis();
    Buyers buyers = new Buyers(options, coupon);
    Operator operator = new Operator(options, coupon);
    setUp(
            once("create", operator.create())
                .andThen(
                    phase("refresh", 0, 0.5, buyers.refresh()),
                    phase("spike", 1, 1, buyers.buy()),
                    phase("repeats", 1, 0.1, buyers.clickRepeatedly()),
                    phase("tail", 2, 0.25, buyers.buy()))
                .andThen(once("compare", operator.audit(buyers))))
        // The warm-up would call Gatling's own site.
        .protocols(
            http.baseUrl(options.publicUrl()).disableWarmUp().disableCaching().shareConnections())
        .assertions(
            details("audit").successfulRequests().count().is(1L),
            global().failedRequests().percent().lt(1.0),
            details("page").responseTime().percentile(99).lt(options.p99Millis()),
            details("claim").responseTime().percentile(99).lt(options.p99Millis()));
  }

  private static PopulationBuilder once(String name, ChainBuilder steps) {
    return scenario(name).exec(steps).injectOpen(atOnceUsers(1));
  }

  private PopulationBuilder phase(String name, int startPhase, double share, ChainBuilder steps) {
    return scenario(name)
        .exec(steps)
        .injectOpen(
            nothingFor((long) startPhase * options.phaseSeconds()),
            constantUsersPerSec(options.rate() * share).during(options.phaseSeconds()));
  }
}
