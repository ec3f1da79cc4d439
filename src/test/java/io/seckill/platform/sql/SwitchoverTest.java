package io.seckill.platform.sql;

import static io.seckill.testing.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.seckill.ledger.Jdbc;
import io.seckill.ledger.Ledgers;
import io.seckill.ledger.schema.Migrations;
import io.seckill.ledger.schema.SchemaFence;
import io.seckill.platform.async.Contexts;
import io.seckill.testing.Databases;
import io.seckill.testing.Servers;
import io.seckill.tools.process.Ports;
import io.seckill.tools.servers.PostgresServer;
import io.seckill.tools.servers.SqlServer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The old primary is a second server, and the new one is the shared one. */
@Tag("long")
class SwitchoverTest {
  /** With 200 ms between them, they span the 3 s within which writes must resume. */
  private static final int TRIES = 15;

  private static final SqlServer OLD_POSTGRES = new PostgresServer(Servers.newFolder());

  /** These tests need no other table of the ledger's than the fence. */
  private static final String FENCE =
      "CREATE TABLE " + SchemaFence.table(Migrations.VERSION) + " (id int)";

  private final Vertx vertx = Vertx.vertx();

  @AfterEach
  void close() {
    vertx.close().await();
  }

  @AfterAll
  static void stop() {
    OLD_POSTGRES.close();
  }

  @ParameterizedTest
  @EnumSource
  void everyPoolFollowsThePrimaryAndReadsGoOnWhileThereIsNone(Databases kind) {
    String next = kind.create();
    String old = twinOf(next, kind);
    String dead = "127.0.0.1:" + Ports.free();
    Jdbc.run(old, FENCE, "CREATE TABLE t (host text)", "INSERT INTO t VALUES ('old')");
    Jdbc.run(next, FENCE, "CREATE TABLE t (host text)", "INSERT INTO t VALUES ('next')");
    String url = asShop(old, dead, host(old), host(next));
    DatabaseAddress address = DatabaseAddress.parse(url, null);
    Database writer =
        Database.pooled(vertx, address, 2, Ledgers.guards(), new SimpleMeterRegistry());
    Database reader =
        Database.pooled(vertx, address, 2, Ledgers.guards(), new SimpleMeterRegistry());
    assertThat(write(writer).await()).isEqualTo(1);
    assertThat(read(reader).await()).containsExactly("old");

    setReadOnly(old, true);
    try {
      assertThatThrownBy(write(writer)::await).hasMessageContaining("read-only");
      assertWritesResume(writer);
      assertThat(read(reader).await()).containsExactly("next");

      // A start passes over the read-only host, for its migration too.
      Ledgers.open(vertx, url, new SimpleMeterRegistry()).close().await();
      assertThat(Jdbc.run(next, "SELECT count(*) FROM coupons")).containsExactly("0");

      setReadOnly(old, false);
      String withoutNext = asShop(old, host(old), dead);
      Ledgers.open(vertx, withoutNext, new SimpleMeterRegistry()).close().await();
      setReadOnly(old, true);
      Database left = Ledgers.open(vertx, withoutNext, new SimpleMeterRegistry()).database();
      for (int round = 0; round < 5; round++) {
        assertThatThrownBy(write(left)::await).hasMessageContaining("read-only");
        assertThat(read(left).await()).containsExactly("old");
      }
    } finally {
      setReadOnly(old, false);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aHostWithNoRoomForAConnectionIsLeftOnlyForOneThatTakesWrites(Databases kind)
      throws SQLException {
    String full = kind.create();
    String other = twinOf(full, kind);
    Jdbc.run(
        full,
        (kind == Databases.MYSQL
                ? "ALTER USER %s WITH MAX_USER_CONNECTIONS 1"
                : "ALTER ROLE %s NOSUPERUSER CONNECTION LIMIT 1")
            .formatted(Jdbc.name(full)));
    DatabaseAddress address = DatabaseAddress.parse(asShop(full, host(full), host(other)), null);
    try (Connection only = SqlServer.connect(asShop(full, host(full)))) {
      setReadOnly(other, true);
      try {
        assertThatThrownBy(address.primary().find(vertx, address)::await)
            .hasMessageContaining("connections");
      } finally {
        setReadOnly(other, false);
      }
      assertThat(address.primary().find(vertx, address).await()).asString().startsWith(host(other));
      assertThat(only.isValid(1)).isTrue();
    }
  }

  @Test
  void aLoneHostIsConnectedToAnewOnceItsSessionsAreReadOnly() {
    String url = Databases.POSTGRESQL.create();
    Jdbc.run(url, FENCE, "CREATE TABLE t (host text)", "INSERT INTO t VALUES ('only')");
    Database database =
        Database.pooled(
            vertx,
            DatabaseAddress.parse(url, null),
            1,
            Ledgers.guards(),
            new SimpleMeterRegistry());

    database.script("SET default_transaction_read_only = on").await();
    assertThatThrownBy(write(database)::await).hasMessageContaining("read-only");
    assertWritesResume(database);

    database.script("SET default_transaction_read_only = on").await();
    database.keepWarm();
    // This fails in a read-only session, but not as a write does, so only keepWarm can notice.
    String divide = "SELECT 1 / (current_setting('transaction_read_only') = 'off')::int";
    assertThatThrownBy(database.script(divide)::await).hasMessageContaining("division by zero");
    eventually(
        () -> assertThat(database.script(divide).map(true).otherwise(false).await()).isTrue());
  }

  @Test
  void connectionsAreKeptWhileNoHostTakesWrites() {
    String url = old(Databases.POSTGRESQL).newDatabase();
    Jdbc.run(url, FENCE, "CREATE TABLE t (host text)", "INSERT INTO t VALUES ('only')");
    Database database =
        Database.pooled(
            vertx,
            DatabaseAddress.parse(url, null),
            1,
            Ledgers.guards(),
            new SimpleMeterRegistry());
    Function<Sql, Future<List<Integer>>> session =
        sql -> sql.select("SELECT pg_backend_pid()", SqlRow::integer);
    setReadOnly(url, true);
    try {
      List<Integer> first = database.autoCommit(session).await();
      for (int round = 0; round < 3; round++) {
        assertThatThrownBy(write(database)::await).hasMessageContaining("read-only");
        vertx.timer(100).await();
      }
      assertThat(database.autoCommit(session).await()).isEqualTo(first);
    } finally {
      setReadOnly(url, false);
    }
    assertWritesResume(database);
  }

  @ParameterizedTest
  @CsvSource({
    "transaction, pg_cancel_backend, did not confirm",
    "statement, pg_cancel_backend, did not confirm",
    "pipeline, pg_cancel_backend, did not confirm",
    "pipeline, pg_terminate_backend, ''",
    "transaction, pg_terminate_backend, ''"
  })
  void aCommitThatTheSynchronousStandbyNeverGotIsAFailure(
      String way, String ending, String message) {
    String url = old(Databases.POSTGRESQL).newDatabase();
    Jdbc.run(
        url,
        FENCE,
        "CREATE TABLE t (host text)",
        "ALTER DATABASE " + Jdbc.name(url) + " SET client_min_messages = error");
    Database database =
        Database.pooled(
            vertx,
            DatabaseAddress.parse(url, null),
            1,
            Ledgers.guards(),
            new SimpleMeterRegistry());
    Function<Sql, Future<Integer>> insert = sql -> sql.update("INSERT INTO t VALUES (?)", "a");
    String waiting =
        "SELECT " + ending + "(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

    Jdbc.run(url, "ALTER SYSTEM SET synchronous_standby_names = gone", "SELECT pg_reload_conf()");
    try {
      Future<Integer> commit;
      boolean ended = false;
      // Commits wait only once the server has read the setting.
      int tries = 0;
      do {
        assertThat(tries++).isLessThan(1000);
        commit =
            switch (way) {
              case "transaction" -> database.transact(insert);
              case "statement" -> database.autoCommit(insert);
              default -> insertInPipeline(database);
            };
        while (!ended && !commit.isComplete()) {
          ended = !Jdbc.run(url, waiting).isEmpty();
        }
      } while (!ended);

      assertThatThrownBy(commit::await).hasMessageContainingAll("synchronous standby", message);
    } finally {
      Jdbc.run(url, "ALTER SYSTEM RESET synchronous_standby_names", "SELECT pg_reload_conf()");
    }
  }

  private Future<Integer> insertInPipeline(Database database) {
    return Contexts.on(
        vertx.getOrCreateContext(),
        () -> {
          Pipeline pipeline = database.pipeline();
          return pipeline
              .send(sql -> sql.select("INSERT INTO t VALUES (?) RETURNING 1", SqlRow::integer, "a"))
              .andThen(answered -> pipeline.close())
              .map(List::size);
        });
  }

  private void assertWritesResume(Database database) {
    for (int tries = 0; !write(database).map(true).otherwise(false).await(); tries++) {
      assertThat(tries).isLessThan(TRIES);
      vertx.timer(200).await();
    }
  }

  private static Future<Integer> write(Database database) {
    return database.transact(sql -> sql.update("UPDATE t SET host = host"));
  }

  private static Future<List<String>> read(Database database) {
    return database.autoCommit(sql -> sql.select("SELECT host FROM t", SqlRow::text));
  }

  private static SqlServer old(Databases kind) {
    if (kind == Databases.MYSQL) {
      return Servers.secondMariadb();
    }
    OLD_POSTGRES.start();
    return OLD_POSTGRES;
  }

  /** A database of the same name on the old server. Both get a user of that name. */
  private static String twinOf(String next, Databases kind) {
    String name = Jdbc.name(next);
    String other = old(kind).newDatabase();
    Jdbc.run(other, "CREATE DATABASE " + name);
    String twin = other.replace(Jdbc.name(other), name);
    for (String url : List.of(twin, next)) {
      // MariaDB's read_only does not hold for a user who may do everything.
      Jdbc.run(
          url,
          (kind == Databases.MYSQL
                  ? "CREATE USER %1$s IDENTIFIED BY 'plain'; GRANT ALL ON %1$s.* TO %1$s"
                  : "CREATE ROLE %1$s LOGIN SUPERUSER PASSWORD 'plain'")
              .formatted(name)
              .split(";", -1));
    }
    return twin;
  }

  private static String asShop(String url, String... hosts) {
    return "%s://%s:plain@%s/%2$s?target_session_attrs=read-write"
        .formatted(URI.create(url).getScheme(), Jdbc.name(url), String.join(",", hosts));
  }

  private static String host(String url) {
    return "127.0.0.1:" + URI.create(url).getPort();
  }

  private static void setReadOnly(String url, boolean on) {
    if (url.startsWith("mysql")) {
      Jdbc.run(url, "SET GLOBAL read_only = " + on);
      return;
    }
    Jdbc.run(
        url, "ALTER SYSTEM SET default_transaction_read_only = " + on, "SELECT pg_reload_conf()");
    eventually(
        () ->
            assertThat(Jdbc.run(url, "SHOW transaction_read_only"))
                .containsExactly(on ? "on" : "off"));
  }
}
