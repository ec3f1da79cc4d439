package io.seckill.ledger;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.micrometer.core.instrument.Counter;
import io.vertx.core.Future;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on a pool or in a transaction. In a transaction they run in the order of the
 * calls, and none runs after one has failed. So a caller need not wait for one to send the next.
 */
final class Sql {
  private final Dialect dialect;
  private final Session session;
  private final Counter statements;
  private Future<?> last = succeededFuture();
  private @Nullable Future<?> end;

  Sql(Dialect dialect, Session session, Counter statements) {
    this.dialect = dialect;
    this.session = session;
    this.statements = statements;
  }

  Dialect dialect() {
    return dialect;
  }

  <T> Future<List<T>> select(String sql, Function<Cells, T> reader, @Nullable Object... args) {
    return send(() -> session.run(sql, args))
        .map(rows -> rows.stream().map(Cells::new).map(reader).toList());
  }

  /** Answers the number of rows that matched. */
  Future<Integer> update(String sql, @Nullable Object... args) {
    return send(() -> session.run(sql, args)).map(RowSet::rowCount);
  }

  <T> Future<Void> write(Table table, Collection<T> items, Function<T, @Nullable Object[]> row) {
    if (items.isEmpty()) {
      return succeededFuture();
    }
    List<@Nullable Object[]> rows = new ArrayList<>(items.size());
    items.forEach(item -> rows.add(row.apply(item)));
    return send(() -> session.write(table, rows).mapEmpty());
  }

  static @Nullable Object[] row(@Nullable Object... values) {
    return values;
  }

  void begin() {
    send(() -> session.control("BEGIN"));
  }

  /**
   * Work may call it straight after its last write, to save a round trip. It must then wait for the
   * writes too: after a failed one, PostgreSQL rolls back and reports no error here.
   */
  Future<?> commit() {
    if (end == null) {
      end = send(() -> session.control("COMMIT"));
    }
    return end;
  }

  /** It goes straight to the connection, since the session sends nothing after a failure. */
  Future<?> rollback(SqlClient connection) {
    end = last.transform(done -> connection.query("ROLLBACK").execute());
    return end;
  }

  private <T> Future<T> send(Supplier<Future<T>> statement) {
    if (end != null) {
      return failedFuture(new IllegalStateException("the transaction has ended"));
    }
    statements.increment();
    Future<T> sent = statement.get();
    last = sent;
    return sent;
  }
}
