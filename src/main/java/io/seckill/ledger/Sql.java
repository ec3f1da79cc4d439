package io.seckill.ledger;

import static io.vertx.core.Future.succeededFuture;

import io.micrometer.core.instrument.Counter;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on a pool or in a transaction. In a transaction they run in the order of the
 * calls, so a caller need not wait for one before it sends the next.
 */
record Sql(Dialect dialect, SqlClient client, Counter statements) {
  <T> Future<List<T>> select(String sql, Function<Cells, T> reader, @Nullable Object... args) {
    return run(sql, args).map(rows -> rows.stream().map(Cells::new).map(reader).toList());
  }

  /** Answers the number of rows that matched. */
  Future<Integer> update(String sql, @Nullable Object... args) {
    return run(sql, args).map(RowSet::rowCount);
  }

  <T> Future<Void> write(Table table, Collection<T> items, Function<T, @Nullable Object[]> row) {
    if (items.isEmpty()) {
      return succeededFuture();
    }
    List<@Nullable Object[]> rows = new ArrayList<>(items.size());
    items.forEach(item -> rows.add(row.apply(item)));
    statements.increment();
    return dialect.write(client, table, rows).mapEmpty();
  }

  static @Nullable Object[] row(@Nullable Object... values) {
    return values;
  }

  private Future<RowSet<Row>> run(String sql, @Nullable Object[] args) {
    statements.increment();
    return dialect.run(client, sql, args);
  }
}
