package io.seckill.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.seckill.eligibility.store.BuyerLists.Head;
import io.seckill.platform.problem.Rejection;
import io.seckill.platform.text.Names;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import java.util.function.Consumer;

/** The routes of lists of buyers. */
public final class ListClient {
  private static final int BUYERS_PER_PAGE = 10_000;

  private final Transport transport;

  ListClient(Transport transport) {
    this.transport = transport;
  }

  public void each(Consumer<Answer<Head>> visit) {
    transport.each("/lists", Map.of(), "lists", list -> visit.accept(Answer.of(list, Head.class)));
  }

  /** Visits a list's buyers, and holds only one page in memory. */
  public void eachBuyer(String name, Consumer<String> visit) {
    transport.each(
        path(name),
        Map.of("limit", "" + BUYERS_PER_PAGE),
        "buyerIds",
        buyer -> visit.accept(buyer.asText()));
  }

  public Answer<JsonNode> replace(String name, Upload file, Map<String, String> options) {
    HttpRequest.Builder request =
        transport
            .to(path(name) + Transport.query(options))
            .header("Content-Type", file.contentType());
    return transport.upload(request, "PUT", file, JsonNode.class);
  }

  public Answer<JsonNode> add(String name, String buyerId) {
    return transport.call(member(name, buyerId).PUT(BodyPublishers.noBody()), JsonNode.class);
  }

  public Answer<JsonNode> remove(String name, String buyerId) {
    return transport.call(member(name, buyerId).DELETE(), JsonNode.class);
  }

  private HttpRequest.Builder member(String name, String buyerId) {
    if (buyerId.equals(".") || buyerId.equals("..")) {
      throw Rejection.invalid("a path cannot name the buyer " + buyerId + ": replace the list");
    }
    return transport.to(
        path(name)
            + "/buyers/"
            + Transport.encode(Names.opaque("buyerId", buyerId))
            + "?exactIds=true");
  }

  private static String path(String name) {
    if (!Names.isCouponId(name)) {
      throw Rejection.invalid("a list's name must be 1 to 64 of A-Z a-z 0-9 _ -");
    }
    return "/lists/" + name;
  }
}
