package io.seckill.ledger.schema;

import static io.vertx.core.Future.failedFuture;

import com.google.common.collect.ObjectArrays;
import com.google.common.reflect.Reflection;
import io.seckill.platform.sql.DatabaseAddress;
import io.seckill.platform.sql.Dialect;
import io.seckill.platform.sql.Postgres;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.callback.Callback;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.core.api.output.MigrateResult;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a database's tables up to date. */
public final class Migrations {
  private static final Logger LOG = LoggerFactory.getLogger(Migrations.class);
  private static final String FOLDER = "io/seckill/ledger/";
  private static final Pattern CREATE_TABLE =
      Pattern.compile("(?im)^CREATE TABLE (?:IF NOT EXISTS )?(\\w+)");
  private static final Pattern DROP_TABLE =
      Pattern.compile("(?im)^DROP TABLE (?:IF EXISTS )?(\\w+)");
  private static final Pattern AROUND_VERSION = Pattern.compile("^V|__.*");
  private static final SortedMap<Integer, String> SCRIPTS = scripts();

  /** The version of this build's schema. */
  public static final int VERSION = SCRIPTS.lastKey();

  /** The tables of this build's schema, without Flyway's history. Both dialects have the same. */
  public static final List<String> TABLES =
      Stream.concat(tablesIn(CREATE_TABLE), Stream.of(SchemaFence.table(VERSION)))
          .filter(table -> tablesIn(DROP_TABLE).noneMatch(table::equals))
          .toList();

  private static final String HISTORY = "seckill_migrations";
  private static final int TRIES = 4;
  private static final long PAUSE_MILLIS = 300;
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(3);

  private Migrations() {}

  /**
   * Migrates the host that takes writes, and logs what an operator should know of it. It fails if a
   * newer build has migrated the database.
   */
  public static Future<MigrateResult> run(Vertx vertx, DatabaseAddress address) {
    Future<DatabaseAddress> found = address.primary().find(vertx, address);
    // Back on the caller's event loop, which will own what is opened next.
    return Future.fromCompletionStage(found.toCompletionStage(), vertx.getOrCreateContext())
        .compose(host -> run(vertx, host, TRIES).onSuccess(result -> report(host)))
        .compose(Migrations::refuseNewerSchema);
  }

  /**
   * Flyway locks while it migrates, but not while it creates its history. So of instances that
   * start together on a new database, one may have to try again.
   */
  private static Future<MigrateResult> run(Vertx vertx, DatabaseAddress host, int tries) {
    return vertx
        .executeBlocking(() -> migrate(host), false)
        .recover(
            cause ->
                tries > 1 && cause instanceof FlywayException
                    ? vertx.timer(PAUSE_MILLIS).compose(later -> run(vertx, host, tries - 1))
                    : failedFuture(cause));
  }

  private static void report(DatabaseAddress host) {
    host.warnings().forEach(LOG::warn);
    if (host.dialect().sharesSessions()) {
      LOG.info(
          "The database is behind a pooler, so nothing is kept in its sessions. If the pooler is in"
              + " session mode, pool_mode=session in the URL is faster");
    }
  }

  private static Future<MigrateResult> refuseNewerSchema(MigrateResult result) {
    String found = result.initialSchemaVersion;
    return found == null
            || !MigrationVersion.fromVersion(found).isNewerThan(String.valueOf(VERSION))
        ? Future.succeededFuture(result)
        : failedFuture(
            new IOException(
                "its schema is at version %s, and this build knows up to version %d. Start the release that migrated it. To go back, restore the backup from before the upgrade"
                    .formatted(found, VERSION)));
  }

  private static MigrateResult migrate(DatabaseAddress host) throws SQLException {
    try (MigrationProgress progress = new MigrationProgress(host, PROGRESS_EVERY, LOG::info)) {
      return migrate(host, progress);
    }
  }

  static MigrateResult migrate(DatabaseAddress host, MigrationProgress progress)
      throws SQLException {
    String url = host.dialect().jdbcUrl(host);
    String user = host.server().getUser();
    String password = host.server().getPassword();
    FluentConfiguration flyway = flyway(host.dialect());
    flyway.callbacks(ObjectArrays.concat(flyway.getCallbacks(), progress));
    if (!host.dialect().sharesSessions()) {
      return flyway.dataSource(url, user, password).load().migrate();
    }
    // Flyway sets the session's role and search path. In one transaction it keeps one session of
    // the pooler's, which is put back as it was.
    try (Connection connection = connect(host);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
      statement.execute("SELECT pg_advisory_xact_lock(hashtext('seckill_migrations'))");
      MigrateResult result = flyway.dataSource(withoutCommits(connection)).load().migrate();
      statement.execute("RESET ROLE; RESET search_path");
      connection.commit();
      return result;
    }
  }

  public static FluentConfiguration flyway(Dialect dialect) {
    return Flyway.configure()
        .locations("classpath:" + FOLDER + dialect.name())
        // The schema may hold a shop's other tables, and their own migrations.
        .table(HISTORY)
        .callbacks(callbacks(dialect))
        .baselineOnMigrate(true)
        .baselineVersion("0");
  }

  private static Callback[] callbacks(Dialect dialect) {
    Callback fence = new SchemaFence.Replacement();
    List<String> tables = Stream.concat(TABLES.stream(), Stream.of(HISTORY)).toList();
    return dialect instanceof Postgres
        ? new Callback[] {fence, new DefaultGrants(tables)}
        : new Callback[] {fence};
  }

  static Connection connect(DatabaseAddress host) throws SQLException {
    return DriverManager.getConnection(
        host.dialect().jdbcUrl(host), host.server().getUser(), host.server().getPassword());
  }

  private static DataSource withoutCommits(Connection connection) {
    Set<String> ignored = Set.of("commit", "setAutoCommit", "close");
    Connection held =
        Reflection.newProxy(
            Connection.class,
            (proxy, method, args) -> {
              try {
                return ignored.contains(method.getName()) ? null : method.invoke(connection, args);
              } catch (InvocationTargetException thrown) {
                throw thrown.getTargetException();
              }
            });
    return Reflection.newProxy(
        DataSource.class,
        (proxy, method, args) ->
            method.getName().equals("getConnection") ? held : method.invoke(connection, args));
  }

  private static Stream<String> tablesIn(Pattern statement) {
    return SCRIPTS.values().stream()
        .flatMap(script -> statement.matcher(script).results())
        .map(match -> match.group(1));
  }

  private static SortedMap<Integer, String> scripts() {
    URL location = Migrations.class.getProtectionDomain().getCodeSource().getLocation();
    Path code = Path.of(URI.create(location.toString()));
    try (FileSystem jar = Files.isDirectory(code) ? null : FileSystems.newFileSystem(code);
        Stream<Path> files =
            Files.list((jar == null ? code : jar.getPath("/")).resolve(FOLDER + "postgresql"))) {
      SortedMap<Integer, String> scripts = new TreeMap<>();
      for (Path file : files.filter(each -> each.toString().endsWith(".sql")).toList()) {
        String version = AROUND_VERSION.matcher(file.getFileName().toString()).replaceAll("");
        scripts.put(Integer.valueOf(version), Files.readString(file));
      }
      return scripts;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
