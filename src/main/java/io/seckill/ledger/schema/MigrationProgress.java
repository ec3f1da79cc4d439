package io.seckill.ledger.schema;

import com.google.common.base.Stopwatch;
import io.seckill.platform.sql.DatabaseAddress;
import io.seckill.platform.sql.Postgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.flywaydb.core.api.callback.Callback;
import org.flywaydb.core.api.callback.Context;
import org.flywaydb.core.api.callback.Event;
import org.jspecify.annotations.Nullable;

/** Says at intervals how far a slow migration is, so that an operator does not take it for hung. */
final class MigrationProgress implements Callback, AutoCloseable {
  /** An index is built in phases. Some count the table's blocks, and others its rows. */
  private static final String INDEX_BUILD =
      """
      SELECT ' (' || phase || COALESCE(', ' || 100 * tuples_done / NULLIF(tuples_total, 0) || '%',
        ', ' || 100 * blocks_done / NULLIF(blocks_total, 0) || '%', '') || ')'
      FROM pg_stat_progress_create_index WHERE datname = current_database() AND phase IS NOT NULL""";

  private record Step(String version, Stopwatch running) {}

  private final DatabaseAddress host;
  private final Consumer<String> log;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private volatile @Nullable Step step;

  @SuppressWarnings("FutureReturnValueIgnored") // The reports end with close().
  MigrationProgress(DatabaseAddress host, Duration interval, Consumer<String> log) {
    this.host = host;
    this.log = log;
    long millis = interval.toMillis();
    timer.scheduleWithFixedDelay(this::report, millis, millis, TimeUnit.MILLISECONDS);
  }

  private void report() {
    Step current = step;
    log.accept(
        current == null
            ? "Still checking the database's schema. That waits for any other instance that migrates it"
            : "Migration V%s of V%d has run for %d s%s"
                .formatted(
                    current.version(),
                    Migrations.VERSION,
                    current.running().elapsed().toSeconds(),
                    host.dialect() instanceof Postgres ? indexBuild() : ""));
  }

  /** Asks on a connection of its own, since the migration's is busy. */
  private String indexBuild() {
    try (Connection connection = Migrations.connect(host);
        Statement statement = connection.createStatement();
        ResultSet build = statement.executeQuery(INDEX_BUILD)) {
      return build.next() ? build.getString(1) : "";
    } catch (SQLException e) {
      return " (its progress could not be read: " + e.getMessage() + ")";
    }
  }

  @Override
  public boolean supports(Event event, Context context) {
    return event == Event.BEFORE_EACH_MIGRATE;
  }

  @Override
  public boolean canHandleInTransaction(Event event, Context context) {
    return true;
  }

  @Override
  public void handle(Event event, Context context) {
    step = new Step(context.getMigrationInfo().getVersion().toString(), Stopwatch.createStarted());
  }

  @Override
  public String getCallbackName() {
    return "progress";
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
