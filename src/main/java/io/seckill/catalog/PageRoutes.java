package io.seckill.catalog;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.seckill.catalog.page.Rendered;
import io.seckill.edge.port.Peer;
import io.seckill.platform.http.Paging;
import io.seckill.platform.http.Problems;
import io.seckill.platform.problem.ErrorCode;
import io.seckill.platform.problem.Rejection;
import io.seckill.platform.text.Names;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** {@code GET} and {@code HEAD} of coupons' and campaigns' pages. Each event loop has its own. */
public final class PageRoutes {
  private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();
  private static final Pattern GZIP_REFUSED =
      Pattern.compile("gzip\\s*;\\s*q\\s*=\\s*0(?:\\.0*)?\\s*(?:,|$)");

  private static final Set<String> PAGING = Set.of("cursor", "limit");

  private static final int FEW_IDS = 10;

  /** A comma may be escaped, and {@code ids} may be given several times. */
  private static final CharMatcher MAY_SEPARATE_IDS = CharMatcher.anyOf(",%&;");

  /** The memory that a waiting listing keeps for each of its ids. */
  private static final int ID_BYTES = 256;

  private final Catalog catalog;
  private final WaitingListings<Rendered> waiting = new WaitingListings<>();

  public PageRoutes(Catalog catalog) {
    this.catalog = catalog;
  }

  public void one(HttpServerRequest request, String couponId) {
    Rendered ready = catalog.ready(couponId);
    if (ready != null) {
      send(request, ready);
      return;
    }
    sendIfFound(request, catalog.await(couponId));
  }

  public void campaign(HttpServerRequest request, String campaignId) {
    sendIfFound(request, succeededFuture(request).compose(asked -> landing(asked, campaignId)));
  }

  private Future<Optional<Rendered>> landing(HttpServerRequest request, String campaignId) {
    if (request.query() == null) {
      return catalog.landings().find(campaignId, "", Paging.DEFAULT_LIMIT);
    }
    int limit = Paging.limit(request, Catalog.MAX_LISTED);
    if (!PAGING.containsAll(request.params().names())) {
      throw Rejection.invalid("bad_request", "the query may have only cursor and limit");
    }
    String cursor = requireNonNullElse(Paging.parameter(request, "cursor"), "");
    return catalog.landings().find(campaignId, cursor, limit);
  }

  /** The work on a listing grows with its ids, so both halves of a long one give way to claims. */
  public void many(HttpServerRequest request) {
    // The ids are parsed only in the request's turn, so a request that is shed costs little.
    String query = Strings.nullToEmpty(request.query());
    int idsAtMost = 1 + MAY_SEPARATE_IDS.countIn(query);
    Supplier<Future<Void>> turn =
        idsAtMost > FEW_IDS
            ? () -> Peer.of(request).turn(ID_BYTES * idsAtMost)
            : Future::succeededFuture;
    Supplier<Future<Rendered>> build =
        () -> catalog.list(ids(request)).compose(pages -> turn.get().map(second -> pages.get()));
    succeededFuture(query)
        .compose(asked -> waiting.answer(asked, turn, build, shared -> turnToSend(request, shared)))
        .onComplete(listing -> send(request, listing), failure -> Problems.send(request, failure));
  }

  /** A small answer is written at once, whereas a large one leaves in turns anyway. */
  private static Future<Void> turnToSend(HttpServerRequest request, Rendered listing) {
    int bytes = encoded(request, listing).body().length();
    return bytes <= Peer.LARGE_BYTES ? Peer.of(request).turn(bytes) : succeededFuture();
  }

  private static Rendered.Encoded encoded(HttpServerRequest request, Rendered answer) {
    return answer.worthGzip() && takesGzip(request) ? answer.gzip() : answer.plain();
  }

  private static List<String> ids(HttpServerRequest request) {
    List<String> lists;
    try {
      lists = request.params().getAll("ids");
    } catch (IllegalArgumentException badEscape) {
      throw Rejection.invalid("bad_request", "the query has a % without two hex digits");
    }
    List<String> ids = lists.stream().flatMap(COMMAS::splitToStream).distinct().toList();
    if (ids.isEmpty() || ids.size() > Catalog.MAX_LISTED) {
      throw Rejection.invalid(
          "bad_value",
          "{field} must name 1 to {most} coupons, with commas between",
          "ids",
          Catalog.MAX_LISTED);
    }
    if (!ids.stream().allMatch(Names::isCouponId)) {
      throw Rejection.invalid(
          "bad_value", "each of {field} must be 1 to 64 of A-Z a-z 0-9 _ -", "ids");
    }
    return ids;
  }

  private static void sendIfFound(HttpServerRequest request, Future<Optional<Rendered>> page) {
    page.onComplete(
        found -> {
          if (found.isPresent()) {
            send(request, found.get());
          } else {
            // A CDN that kept this answer would hide the page once it is there.
            request.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
            Problems.send(request, ErrorCode.NOT_FOUND);
          }
        },
        failure -> Problems.send(request, failure));
  }

  private static void send(HttpServerRequest request, Rendered answer) {
    HttpServerResponse response = request.response();
    if (isKnown(request, answer.tag())) {
      response.headers().addAll(answer.cacheHeaders());
      response.setStatusCode(304).end();
      return;
    }
    Rendered.Encoded encoded = encoded(request, answer);
    MultiMap headers = response.headers();
    if (headers.isEmpty()) {
      headers.setAll(encoded.headers());
    } else {
      headers.addAll(encoded.headers());
    }
    if (HttpMethod.HEAD.equals(request.method())) {
      response.end();
    } else {
      response.end(encoded.body());
    }
  }

  public static boolean isKnown(HttpServerRequest request, String tag) {
    String known = request.getHeader(HttpHeaders.IF_NONE_MATCH);
    return known != null && (known.contains(tag) || known.equals("*"));
  }

  public static boolean takesGzip(HttpServerRequest request) {
    String header = request.getHeader(HttpHeaders.ACCEPT_ENCODING);
    String accepted = header == null ? "" : Ascii.toLowerCase(header);
    return accepted.contains("gzip")
        && (accepted.indexOf(';') < 0 || !GZIP_REFUSED.matcher(accepted).find());
  }
}
