package io.seckill.loadtest;

import static io.gatling.javaapi.core.CoreDsl.StringBody;
import static io.gatling.javaapi.core.CoreDsl.crashLoadGeneratorIf;
import static io.gatling.javaapi.core.CoreDsl.doWhile;
import static io.gatling.javaapi.core.CoreDsl.exec;
import static io.gatling.javaapi.core.CoreDsl.jmesPath;
import static io.gatling.javaapi.core.CoreDsl.jsonPath;
import static io.gatling.javaapi.http.HttpDsl.http;
import static io.gatling.javaapi.http.HttpDsl.status;

import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.Session;
import io.gatling.javaapi.http.HttpRequestActionBuilder;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/** Creates the coupon, and afterwards compares the ledger with what buyers were told. */
final class Operator {
  /** The whole crowd comes from this machine's address, so that bucket is made wide. */
  private static final String TERMS =
      """
      {"title": "Gatling sale", "totalStock": %d, "startsAt": "%s",
       "limits": {"address": {"perSecond": 1000000, "burst": 1000000}}}""";

  private final Options options;
  private final String coupon;
  private final Map<String, String> buyerByClaim = new HashMap<>();

  Operator(Options options, String coupon) {
    this.options = options;
    this.coupon = coupon;
  }

  ChainBuilder create() {
    return exec(
        http("time").get("/v1/time").check(jmesPath("now").saveAs("now")),
        crashLoadGeneratorIf("no answer from " + options.publicUrl(), Session::isFailed),
        admin("create", "PUT", "")
            .asJson()
            .body(
                StringBody(
                    session ->
                        TERMS.formatted(
                            options.stock(),
                            Instant.parse(session.getString("now"))
                                .plusSeconds(options.phaseSeconds()))))
            .check(status().is(201)),
        crashLoadGeneratorIf(
            "cannot create the coupon: check ADMIN_URL and ADMIN_TOKEN", Session::isFailed));
  }

  ChainBuilder audit(Buyers buyers) {
    return exec(
        doWhile(session -> session.contains("next") && !session.isFailed())
            .on(
                exec(
                    session ->
                        session
                            .set(
                                "query",
                                session.contains("next")
                                    ? Map.of("cursor", session.getString("next"))
                                    : Map.of())
                            .removeAll("next", "ids", "buyers")),
                admin("claims", "GET", "/claims?limit=10000")
                    .queryParamMap("#{query}")
                    .check(
                        jmesPath("next").optional().saveAs("next"),
                        jsonPath("$.claims[*].id").findAll().optional().saveAs("ids"),
                        jsonPath("$.claims[*].buyerId").findAll().optional().saveAs("buyers")),
                exec(this::keepPage)),
        admin("audit", "GET", "/audit")
            .check(
                jmesPath("consistent").ofBoolean().is(true),
                jmesPath("pending").ofInt().is(0),
                jmesPath("sold").ofInt().is(options.stock()),
                jmesPath("sold")
                    .ofInt()
                    .validate("what buyers were told", (sold, session) -> compare(sold, buyers))));
  }

  private Session keepPage(Session session) {
    List<String> ids = session.getList("ids");
    List<String> buyers = session.getList("buyers");
    for (int i = 0; i < ids.size(); i++) {
      buyerByClaim.put(ids.get(i), buyers.get(i));
    }
    return session;
  }

  private int compare(int sold, Buyers buyers) {
    Map<String, String> told = buyers.buyerByClaim();
    if (!told.equals(buyerByClaim) || new HashSet<>(told.values()).size() != sold) {
      throw new IllegalStateException(
          "answers named %d claims, which are not the ledger's %d, one for each winner"
              .formatted(told.size(), sold));
    }
    if (buyers.wronged() > 0) {
      throw new IllegalStateException(
          buyers.wronged() + " buyers got no final answer, or lost a win");
    }
    return sold;
  }

  private HttpRequestActionBuilder admin(String name, String method, String path) {
    return http(name)
        .httpRequest(method, options.adminUrl() + "/admin/v1/coupons/" + coupon + path)
        .header("Authorization", session -> "Bearer " + options.adminToken());
  }
}
