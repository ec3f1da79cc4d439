package io.seckill.loadtest;

import static io.gatling.javaapi.core.CoreDsl.doIf;
import static io.gatling.javaapi.core.CoreDsl.doWhile;
import static io.gatling.javaapi.core.CoreDsl.exec;
import static io.gatling.javaapi.core.CoreDsl.jmesPath;
import static io.gatling.javaapi.core.CoreDsl.pause;
import static io.gatling.javaapi.http.HttpDsl.header;
import static io.gatling.javaapi.http.HttpDsl.http;
import static io.gatling.javaapi.http.HttpDsl.status;

import com.auth0.jwt.JWT;
import com.auth0.jwt.algorithms.Algorithm;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.Session;
import io.gatling.javaapi.http.HttpRequestActionBuilder;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What a buyer does, and what all of them were told. */
final class Buyers {
  private static final int ATTEMPTS = 20;
  private static final Set<Integer> FINAL = Set.of(200, 201, 409);

  private final Options options;
  private final String coupon;
  private final Map<String, String> buyerByClaim = new ConcurrentHashMap<>();
  private final AtomicInteger wronged = new AtomicInteger();

  Buyers(Options options, String coupon) {
    this.options = options;
    this.coupon = coupon;
  }

  /** Every claim that any answer named. */
  Map<String, String> buyerByClaim() {
    return buyerByClaim;
  }

  /** Buyers who got no final answer, or who won and were later refused. */
  int wronged() {
    return wronged.get();
  }

  ChainBuilder refresh() {
    return exec(http("page").get("/v1/coupons/" + coupon).check(status().is(200)));
  }

  /** Clicks until the answer is final. */
  ChainBuilder buy() {
    return exec(session -> session.set("attempts", 0))
        .exec(
            doWhile(session -> !isFinal(session) && session.getInt("attempts") < ATTEMPTS)
                .on(
                    exec(
                        session ->
                            session
                                .set("status", 0)
                                .set("wait", 1)
                                .set("attempts", session.getInt("attempts") + 1)),
                    click().check(header("Retry-After").optional().saveAs("wait")),
                    doIf(session -> !isFinal(session)).then(pause("#{wait}"))))
        .exec(
            session -> {
              if (!isFinal(session) || (session.contains("claim") && !isWin(session))) {
                wronged.incrementAndGet();
              }
              return session;
            });
  }

  /** Three clicks at once, as the page's resources, and more a second later. */
  ChainBuilder clickRepeatedly() {
    return exec(
        http("page").get("/v1/coupons/" + coupon).resources(click(), click(), click()),
        pause(1),
        buy());
  }

  private HttpRequestActionBuilder click() {
    HttpRequestActionBuilder request = http("claim").post("/v1/coupons/" + coupon + "/claims");
    return signed(request)
        .check(status().saveAs("status"), status().in(200, 201, 202, 409))
        .checkIf((response, session) -> Set.of(200, 201).contains(response.status().code()))
        .then(jmesPath("id").transformWithSession(this::remember).saveAs("claim"));
  }

  private HttpRequestActionBuilder signed(HttpRequestActionBuilder request) {
    if (options.jwtSecret().isEmpty()) {
      return request.header("X-User-Id", this::buyer);
    }
    Algorithm key = Algorithm.HMAC256(options.jwtSecret());
    return request.header(
        "Authorization",
        session ->
            "Bearer "
                + JWT.create()
                    .withSubject(buyer(session))
                    .withExpiresAt(Instant.now().plusSeconds(600))
                    .sign(key));
  }

  private String remember(String claim, Session session) {
    buyerByClaim.put(claim, buyer(session));
    return claim;
  }

  private String buyer(Session session) {
    return coupon + "-" + session.userId();
  }

  private static boolean isFinal(Session session) {
    return session.contains("status") && FINAL.contains(session.getInt("status"));
  }

  private static boolean isWin(Session session) {
    return session.getInt("status") != 409;
  }
}
