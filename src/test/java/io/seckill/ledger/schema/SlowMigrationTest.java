package io.seckill.ledger.schema;

import static io.seckill.testing.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seckill.ledger.Jdbc;
import io.seckill.testing.Databases;
import io.seckill.tools.servers.SqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.flywaydb.core.api.output.MigrateResult;
import org.junit.jupiter.api.Test;

/**
 * Migration V24 rebuilds an index of all claims, so an operator may have to wait, or may kill it.
 */
class SlowMigrationTest {
  private final List<String> log = new CopyOnWriteArrayList<>();

  @Test
  void onPostgresqlItShowsProgressAndIsRunAgainAfterAKill() throws SQLException {
    String url = atV23(Databases.POSTGRESQL);
    try (Connection reader = SqlServer.connect(url);
        Statement statement = reader.createStatement()) {
      // This holds the migration up after it has changed the table of stocks.
      reader.setAutoCommit(false);
      statement.execute("SELECT FROM claims");
      FutureTask<MigrateResult> first = new FutureTask<>(() -> migrate(url));
      new Thread(first).start();

      eventually(
          () ->
              assertThat(log)
                  .anyMatch(line -> line.matches("Migration V24 of V\\d+ has run for \\d+ s")));
      eventually(
          () ->
              assertThat(
                      Jdbc.run(
                          url,
                          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"))
                  .hasSize(1));
      assertThatThrownBy(first::get).hasRootCauseInstanceOf(SQLException.class);
    }

    assertMigrates(url);
  }

  /** MySQL keeps each change of a table, so a kill can leave either or both of them made. */
  @Test
  void onMysqlItIsRunAgainAfterAKillAtAnyStep() throws SQLException {
    for (List<String> changed : List.of(List.of("stocks"), List.of("stocks", "claims"))) {
      String url = atV23(Databases.MYSQL);
      Jdbc.run(url, "DROP TABLE " + SchemaFence.table(23));
      changed.forEach(table -> Jdbc.run(url, "ALTER TABLE " + table + " ADD part int"));

      assertMigrates(url);
    }
  }

  private void assertMigrates(String url) throws SQLException {
    assertThat(migrate(url).initialSchemaVersion).isEqualTo("23");
    assertThat(
            Jdbc.run(
                url, "SELECT COUNT(*) FROM stocks JOIN claims USING (part), " + SchemaFence.TABLE))
        .containsExactly("0");
  }

  private MigrateResult migrate(String url) throws SQLException {
    try (MigrationProgress progress =
        new MigrationProgress(Jdbc.host(url), Duration.ofMillis(100), log::add)) {
      return Migrations.migrate(Jdbc.host(url), progress);
    }
  }

  private static String atV23(Databases kind) {
    String url = kind.create();
    Jdbc.flyway(url).target("23").load().migrate();
    return url;
  }
}
