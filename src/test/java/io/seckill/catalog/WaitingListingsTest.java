package io.seckill.catalog;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaitingListingsTest {
  private final WaitingListings<String> listings = new WaitingListings<>();
  private final List<Promise<Void>> turns = new ArrayList<>();
  private final List<Promise<String>> builds = new ArrayList<>();
  private final List<Promise<Void>> sends = new ArrayList<>();

  @Test
  void aCrowdSharesOneTurnToMakeAListingAndIsAnsweredInTurnsOfItsOwn() {
    List<Future<String>> answers = List.of(ask("ids=a"), ask("ids=b"), ask("ids=a"));
    assertThat(turns).hasSize(2);

    turns.forEach(Promise::complete);
    builds.get(0).complete("a");
    builds.get(1).complete("b");

    assertThat(answers).map(Future::result).containsExactly("a", "b", null);
    sends.get(0).complete();
    assertThat(answers).map(Future::result).containsExactly("a", "b", "a");
  }

  @Test
  void aRequestNeverGetsPagesThatWereReadBeforeItCame() {
    ask("ids=a");
    turns.get(0).complete();
    Future<String> later = ask("ids=a");

    builds.get(0).complete("old");
    assertThat(later.isComplete()).isFalse();
    turns.get(1).complete();
    builds.get(1).complete("new");

    assertThat(later.result()).isEqualTo("new");
  }

  @Test
  void aRefusalIsNotKeptForLaterRequests() {
    assertThat(
            listings
                .answer(
                    "ids=a",
                    () -> failedFuture("full"),
                    () -> succeededFuture("a"),
                    a -> succeededFuture())
                .cause())
        .hasMessage("full");

    assertThat(ask("ids=a").isComplete()).isFalse();
  }

  private Future<String> ask(String query) {
    return listings.answer(query, () -> next(turns), () -> next(builds), shared -> next(sends));
  }

  private static <T> Future<T> next(List<Promise<T>> all) {
    Promise<T> promise = Promise.promise();
    all.add(promise);
    return promise.future();
  }
}
