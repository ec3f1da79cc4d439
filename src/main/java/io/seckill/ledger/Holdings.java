package io.seckill.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.seckill.coupon.Claim;
import io.seckill.coupon.Holding;
import io.seckill.flow.Batcher;
import io.seckill.flow.Busy;
import io.seckill.flow.Loops;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads claims without locks. Buyers' reads go out in batches, at most one per 50 ms. */
public final class Holdings {
  /** Sorts before every claim id. */
  public static final UUID START = new UUID(0, 0);

  private static final Batcher.Bounds BOUNDS = new Batcher.Bounds(4096, 50_000, 50);
  private static final int MAX_ROWS = 100_000;
  private static final Comparator<Claim> OLDEST_FIRST =
      Comparator.comparing(claim -> claim.id().toString());

  /** A read of one buyer's claims, on one coupon or on all. */
  private record Question(String buyerId, @Nullable String couponId) {
    List<Holding> among(@Nullable List<Holding> held) {
      return held == null
          ? List.of()
          : held.stream()
              .filter(each -> couponId == null || couponId.equals(each.claim().couponId()))
              .toList();
    }
  }

  /** A request for units, which may repeat the one that made a claim. */
  public record Request(String buyerId, String couponId, String key) {}

  private final Database database;
  private final Batcher<Question, List<Holding>> reads;

  Holdings(Context owner, Database database) {
    this.database = database;
    reads = new Batcher<>(owner, BOUNDS, this::read);
  }

  /** Works on one page after another, in id order, until one has fewer than {@code size} claims. */
  public static Future<Void> eachPage(
      Vertx vertx,
      int size,
      Function<UUID, Future<List<Holding>>> pageAfter,
      Function<List<Holding>, Future<?>> work) {
    AtomicReference<UUID> cursor = new AtomicReference<>(START);
    return Loops.whileTrue(
        vertx,
        () ->
            pageAfter
                .apply(requireNonNull(cursor.get()))
                .compose(
                    page -> {
                      page.forEach(holding -> cursor.set(holding.claim().id()));
                      return work.apply(page).map(page.size() == size);
                    }));
  }

  /** A buyer's claims, oldest first: on one coupon, or on all if {@code couponId} is null. */
  public Future<List<Claim>> of(String buyerId, @Nullable String couponId) {
    return reads
        .add(new Question(buyerId, couponId))
        .map(held -> held.stream().map(Holding::claim).sorted(OLDEST_FIRST).toList());
  }

  /** The claim that each request repeats, if any. It is one statement, sent at once. */
  public Future<List<Optional<Claim>>> repeatedBy(List<Request> requests) {
    return read(requests.stream()
            .map(each -> new Question(each.buyerId(), each.couponId()))
            .toList())
        .map(held -> Streams.zip(requests.stream(), held.stream(), Holdings::repeated).toList());
  }

  private static Optional<Claim> repeated(Request request, List<Holding> held) {
    for (Holding holding : held) {
      if (request.key().equals(holding.key())) {
        return Optional.of(holding.claim());
      }
    }
    return Optional.empty();
  }

  /** A coupon's claims in id order, which is the order of time. */
  public Future<List<Holding>> page(String couponId, UUID after, int limit) {
    return database.autoCommit(sql -> ClaimRows.page(sql, couponId, after, "", limit));
  }

  private Future<List<List<Holding>>> read(List<Question> questions) {
    List<Owners.Pair> pairs = new ArrayList<>();
    for (Question question : questions) {
      if (question.couponId() != null) {
        pairs.add(new Owners.Pair(question.buyerId(), question.couponId()));
      }
    }
    Owners owners =
        pairs.size() == questions.size()
            ? Owners.of(database.dialect(), pairs)
            : Owners.anywhere(database.dialect(), Lists.transform(questions, Question::buyerId));
    return database
        .autoCommit(sql -> ClaimRows.of(sql, owners, MAX_ROWS))
        .map(
            found -> {
              if (found.size() == MAX_ROWS) {
                throw new Busy("too many claims were asked for at once");
              }
              Map<String, List<Holding>> byBuyer =
                  found.stream().collect(groupingBy(holding -> holding.claim().buyerId()));
              return questions.stream()
                  .map(question -> question.among(byBuyer.get(question.buyerId())))
                  .toList();
            });
  }
}
