package io.seckill.catalog;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Lets requests for the same listing wait for one turn and share one answer. A crowd on one page
 * then takes one place in the queue of large reads, and does not fill it.
 *
 * <p>A request joins only work that has not begun, so its answer is as fresh as one of its own
 * would be. The map has one entry for each turn that waits, so the bounded queue also bounds the
 * map. One event loop owns this object.
 *
 * @param <T> the answer
 */
final class WaitingListings<T> {
  private final Map<String, Future<T>> byQuery = new HashMap<>();

  /**
   * Starts {@code work} once {@code turn} has come, unless the same query is already waiting.
   *
   * @param turnToSend what a request that has joined another waits for once the answer is ready, so
   *     that a whole crowd is not answered in one turn
   */
  Future<T> answer(
      String query,
      Supplier<Future<Void>> turn,
      Supplier<Future<T>> work,
      Function<T, Future<Void>> turnToSend) {
    Future<T> waiting = byQuery.get(query);
    if (waiting != null) {
      return waiting.compose(shared -> turnToSend.apply(shared).map(shared));
    }
    Future<Void> asked = turn.get();
    Future<T> answer = asked.andThen(came -> byQuery.remove(query)).compose(came -> work.get());
    if (!asked.isComplete()) {
      byQuery.put(query, answer);
    }
    return answer;
  }
}
