package io.seckill.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.seckill.coupon.Claim;
import io.seckill.coupon.Names;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The management routes. Every call may throw {@link Refused} or {@link Unreachable}. */
public final class AdminClient {
  private static final int CLAIMS_PER_PAGE = 10_000;

  private record ClaimPage(List<Claim> claims, @Nullable String next) {}

  private final Transport transport;

  /** A call fails once the gateway has sent nothing for {@code silence}. */
  public AdminClient(URI base, String token, Duration silence) {
    this.transport = new Transport(base, token, silence);
  }

  /** With a {@code version}, the edit is refused unless the coupon still has it. */
  public Answer<CouponView> put(String id, byte[] json, @Nullable Long version) {
    HttpRequest.Builder request =
        transport
            .to(couponPath(id))
            .header("Content-Type", "application/json")
            .PUT(BodyPublishers.ofByteArray(json));
    if (version != null) {
      request.header("If-Match", "\"" + version + "\"");
    }
    return transport.call(request, CouponView.class);
  }

  public Answer<Audit> audit(String id) {
    return transport.call(transport.to(couponPath(id) + "/audit"), Audit.class);
  }

  /** Visits every claim on a coupon, holding one page at a time. */
  public void eachClaim(String id, Consumer<Claim> visit) {
    eachClaim(couponPath(id) + "/claims", Map.of("limit", "" + CLAIMS_PER_PAGE), visit);
  }

  private void eachClaim(String path, Map<String, String> filter, Consumer<Claim> visit) {
    String cursor = null;
    do {
      ClaimPage page = transport.call(page(path, filter, cursor), ClaimPage.class).value();
      page.claims().forEach(visit);
      cursor = page.next();
    } while (cursor != null);
  }

  private HttpRequest.Builder page(
      String path, Map<String, String> filter, @Nullable String cursor) {
    return transport.to(path + query(filter) + (cursor == null ? "" : "&cursor=" + encode(cursor)));
  }

  private static String couponPath(String id) {
    return "/coupons/" + Names.couponId(id);
  }

  private static String query(Map<String, String> parameters) {
    return parameters.entrySet().stream()
        .map(parameter -> parameter.getKey() + "=" + encode(parameter.getValue()))
        .collect(joining("&", "?", ""));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
