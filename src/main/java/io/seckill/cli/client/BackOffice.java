package io.seckill.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.seckill.coupons.CouponView;
import io.seckill.model.claim.Report;
import io.seckill.model.line.Entrant;
import io.seckill.platform.text.Names;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The routes of events, codes, orders, lines and finance. */
public final class BackOffice {
  private final Transport transport;

  BackOffice(Transport transport) {
    this.transport = transport;
  }

  public Answer<JsonNode> events(Map<String, String> query) {
    return call(transport.to("/events" + Transport.query(query)));
  }

  public Answer<JsonNode> webhooks() {
    return call(transport.to("/webhooks"));
  }

  public Answer<JsonNode> replay(String name, Record body) {
    return call(transport.post("/webhooks/" + Transport.segment(name) + "/replay", body));
  }

  public Answer<JsonNode> uploadCodes(String couponId, Upload file, Map<String, String> options) {
    return upload(coupon(couponId) + "/codes", file, options);
  }

  public Answer<JsonNode> withdrawCodes(String couponId, Upload file, Map<String, String> options) {
    return upload(coupon(couponId) + "/codes/withdraw", file, options);
  }

  private Answer<JsonNode> upload(String path, Upload file, Map<String, String> options) {
    return transport.upload(
        transport.to(path + Transport.query(options)).header("Content-Type", file.contentType()),
        "POST",
        file,
        JsonNode.class);
  }

  /** Visits a coupon's codes with this status. An empty {@code status} visits every code. */
  public void eachCode(String couponId, String status, Consumer<JsonNode> visit) {
    transport.each(
        coupon(couponId) + "/codes", Map.of("limit", "10000", "status", status), "codes", visit);
  }

  /** Streams a coupon's codes as CSV, as {@link #export} does claims. */
  public void exportCodes(String couponId, Map<String, String> query, Consumer<byte[]> sink) {
    download(coupon(couponId) + "/codes", query, sink);
  }

  /** Streams coupons as CSV, as {@link #export} does claims. */
  public void exportCoupons(Map<String, String> query, Consumer<byte[]> sink) {
    download("/coupons", query, sink);
  }

  private void download(String path, Map<String, String> query, Consumer<byte[]> sink) {
    transport.stream(
        transport.to(path + Transport.query(query)).header("Accept", "text/csv"), sink);
  }

  public Answer<JsonNode> moveOrder(
      String orderId, String move, Record body, @Nullable String key) {
    HttpRequest.Builder request =
        transport.post("/orders/" + Transport.segment(orderId) + "/" + move, body);
    return call(key == null ? request : request.header("Idempotency-Key", key));
  }

  public Answer<JsonNode> redeemCode(Record body) {
    return call(transport.post("/codes/redeem", body));
  }

  public Answer<JsonNode> delete(String couponId) {
    return call(transport.to(coupon(couponId)).DELETE());
  }

  public Answer<CouponView> archive(String couponId, boolean archived, boolean dryRun) {
    return transport.call(
        transport
            .to(coupon(couponId) + (archived ? "/archive" : "/unarchive") + "?dryRun=" + dryRun)
            .POST(BodyPublishers.noBody()),
        CouponView.class);
  }

  public Answer<Report> report(Map<String, String> query) {
    return transport.call(transport.to("/reports/claims" + Transport.query(query)), Report.class);
  }

  /** Hands over the CSV of a coupon's or a campaign's claims as it arrives, on another thread. */
  public void export(
      String id, boolean ofCampaign, Map<String, String> query, Consumer<byte[]> sink) {
    download(
        (ofCampaign ? "/campaigns/" : "/coupons/") + Names.couponId(id) + "/claims", query, sink);
  }

  /** Visits a line's entries, in order of arrival. */
  public void eachEntry(String couponId, Consumer<Answer<Entrant>> visit) {
    transport.each(
        coupon(couponId) + "/entries",
        Map.of("limit", "10000"),
        "entries",
        entry -> visit.accept(Answer.of(entry, Entrant.class)));
  }

  /** Streams a line's entries as CSV, as {@link #export} does claims. */
  public void exportEntries(String couponId, Map<String, String> query, Consumer<byte[]> sink) {
    download(coupon(couponId) + "/entries", query, sink);
  }

  private Answer<JsonNode> call(HttpRequest.Builder request) {
    return transport.call(request, JsonNode.class);
  }

  private static String coupon(String id) {
    return "/coupons/" + Names.couponId(id);
  }
}
