package io.seckill.ledger;

import static io.vertx.core.Future.failedFuture;

import com.google.common.reflect.Reflection;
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
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.core.api.output.MigrateResult;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a database's tables up to date. */
final class Migrations {
  private static final Logger LOG = LoggerFactory.getLogger(Migrations.class);
  private static final String FOLDER = "io/seckill/ledger/";
  private static final Pattern CREATE_TABLE =
      Pattern.compile("(?im)^CREATE TABLE (?:IF NOT EXISTS )?(\\w+)");
  private static final Pattern VERSION = Pattern.compile("^V|__.*");
  private static final SortedMap<MigrationVersion, String> SCRIPTS = scripts();

  /** The tables that the migrations create. Both dialects have the same. */
  static final List<String> TABLES =
      SCRIPTS.values().stream()
          .flatMap(script -> CREATE_TABLE.matcher(script).results())
          .map(match -> match.group(1))
          .toList();

  private static final int TRIES = 4;
  private static final long PAUSE_MILLIS = 300;

  private Migrations() {}

  /** Migrates the host that takes writes, and logs what an operator should know of it. */
  static Future<MigrateResult> run(Vertx vertx, Address address) {
    Future<Address> found = address.primary().find(vertx, address);
    // Back on the caller's event loop, which will own what is opened next.
    return Future.fromCompletionStage(found.toCompletionStage(), vertx.getOrCreateContext())
        .compose(host -> run(vertx, host, TRIES).onSuccess(result -> report(host, result)));
  }

  /**
   * Flyway locks while it migrates, but not while it creates its history. So of instances that
   * start together on a new database, one may have to try again.
   */
  private static Future<MigrateResult> run(Vertx vertx, Address host, int tries) {
    return vertx
        .executeBlocking(() -> migrate(host), false)
        .recover(
            cause ->
                tries > 1 && cause instanceof FlywayException
                    ? vertx.timer(PAUSE_MILLIS).compose(later -> run(vertx, host, tries - 1))
                    : failedFuture(cause));
  }

  private static void report(Address host, MigrateResult result) {
    host.warnings().forEach(LOG::warn);
    if (host.dialect().sharesSessions()) {
      LOG.info(
          "The database is behind a pooler, so nothing is kept in its sessions. If the pooler is in"
              + " session mode, pool_mode=session in the URL is faster");
    }
    String found = result.initialSchemaVersion;
    if (found != null && MigrationVersion.fromVersion(found).compareTo(SCRIPTS.lastKey()) > 0) {
      LOG.warn(
          "The database's schema is at version {}, and this build knows up to version {}: a newer"
              + " build has migrated it. That is expected only during an upgrade or after a rollback",
          found,
          SCRIPTS.lastKey());
    }
  }

  private static MigrateResult migrate(Address host) throws SQLException {
    String url = host.dialect().jdbcUrl(host);
    String user = host.server().getUser();
    String password = host.server().getPassword();
    FluentConfiguration flyway =
        Flyway.configure()
            .locations("classpath:" + FOLDER + host.dialect().name())
            // The schema may hold a shop's other tables, and their own migrations.
            .table("seckill_migrations")
            .baselineOnMigrate(true)
            .baselineVersion("0");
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

  /** For changes to the schema. It blocks. */
  static Connection connect(Address host) throws SQLException {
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

  private static SortedMap<MigrationVersion, String> scripts() {
    URL location = Migrations.class.getProtectionDomain().getCodeSource().getLocation();
    Path code = Path.of(URI.create(location.toString()));
    try (FileSystem jar = Files.isDirectory(code) ? null : FileSystems.newFileSystem(code);
        Stream<Path> files =
            Files.list((jar == null ? code : jar.getPath("/")).resolve(FOLDER + "postgresql"))) {
      SortedMap<MigrationVersion, String> scripts = new TreeMap<>();
      for (Path file : files.filter(each -> each.toString().endsWith(".sql")).toList()) {
        String version = VERSION.matcher(file.getFileName().toString()).replaceAll("");
        scripts.put(MigrationVersion.fromVersion(version), Files.readString(file));
      }
      return scripts;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
