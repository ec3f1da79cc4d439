package io.seckill.platform.sql;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.collect.ObjectArrays;
import io.netty.handler.codec.http.QueryStringEncoder;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.pgclient.ChannelBinding;
import io.vertx.pgclient.PgBuilder;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.PgConnection;
import io.vertx.pgclient.SslMode;
import io.vertx.sqlclient.ClientBuilder;
import io.vertx.sqlclient.DatabaseException;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.SqlConnectOptions;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import io.vertx.sqlclient.codec.SocketConnectionBase;
import io.vertx.sqlclient.internal.SqlConnectionInternal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** PostgreSQL. A batch of any size travels as arrays, so each statement is prepared once. */
public final class Postgres implements Dialect {
  private static final Logger LOG = LoggerFactory.getLogger(Postgres.class);
  private static final int MAX_STATEMENTS = 256;

  /**
   * A longer statement is prepared and planned anew each time, which costs a round trip. The
   * client's own limit is 2,048 characters, and many commits of claims are longer.
   */
  private static final int MAX_STATEMENT_LENGTH = 64 * 1024;

  /**
   * A sale fills an empty table faster than statistics follow. A plan made in its first second must
   * still suit a million rows, so scans of whole tables are ruled out. Warnings must reach the
   * client, for {@link #watchNotices}.
   */
  private static final String SESSION_SETTINGS =
      """
      SET default_transaction_isolation = 'read committed';
      SET idle_in_transaction_session_timeout = '3s';
      SET statement_timeout = '8s';
      SET client_min_messages = warning;
      SET plan_cache_mode = force_generic_plan;
      SET enable_seqscan = off;
      SET enable_bitmapscan = off;
      SET enable_hashjoin = off;
      SET enable_mergejoin = off;
      SET jit = off""";

  /**
   * With {@code off} or {@code local}, a commit is answered before the disk or the standby has it.
   * Any other value is set to itself, so that a reload of the server's settings cannot lower it.
   */
  private static final String DURABLE_COMMITS =
      """
      ;SELECT set_config('synchronous_commit',
        CASE WHEN found IN ('off', 'local') THEN 'on' ELSE found END, %s)
      FROM current_setting('synchronous_commit') found""";

  private static final String LOCAL_SETTINGS =
      SESSION_SETTINGS.replace("SET ", "SET LOCAL ") + DURABLE_COMMITS.formatted(true);

  private static final String BEGIN_WITH_SETTINGS =
      "BEGIN ISOLATION LEVEL READ COMMITTED;" + LOCAL_SETTINGS;

  private final LoadingCache<String, String> numbered =
      Caffeine.newBuilder().maximumSize(MAX_STATEMENTS).build(Postgres::number);
  private final Map<Table, String> writes = new ConcurrentHashMap<>();
  private final @Nullable String poolMode;
  private volatile boolean shared;

  /** With no {@code poolMode}, any pooler is taken to be in transaction mode, which suits both. */
  Postgres(@Nullable String poolMode) {
    this.poolMode = poolMode;
    shared = "transaction".equals(poolMode);
  }

  @Override
  public String name() {
    return "postgresql";
  }

  @Override
  public ClientBuilder<Pool> pool() {
    return PgBuilder.pool();
  }

  @Override
  public SqlConnectOptions parse(String url) {
    return PgConnectOptions.fromUri(url);
  }

  @Override
  public SqlConnectOptions options(DatabaseAddress address) {
    UrlParameters parameters = address.parameters();
    // These replace the client's defaults, of which PgBouncer refuses extra_float_digits.
    Map<String, String> startup = new HashMap<>();
    startup.put("client_encoding", "utf8");
    startup.put("application_name", parameters.applicationName());
    if (parameters.serverOptions() != null) {
      startup.put("options", parameters.serverOptions());
    }
    return new PgConnectOptions(address.server())
        .setSslMode(SslMode.of(address.sslMode()))
        .setChannelBinding(ChannelBinding.of(parameters.channelBinding()))
        .setProperties(startup)
        .setSslOptions(address.tls())
        .setCachePreparedStatements(!shared)
        .setPreparedStatementCacheSqlLimit(MAX_STATEMENT_LENGTH)
        .setPreparedStatementCacheMaxSize(MAX_STATEMENTS);
  }

  @Override
  public String sessionSetup() {
    return shared ? LOCAL_SETTINGS : SESSION_SETTINGS + DURABLE_COMMITS.formatted(false);
  }

  /**
   * The client would flush each statement by itself. With this, those of one turn of the event loop
   * leave in one write.
   */
  @Override
  public void tune(SqlConnection connection) {
    SocketConnectionBase wire =
        (SocketConnectionBase) ((SqlConnectionInternal) connection).unwrap().unwrap();
    wire.socket()
        .channelHandlerContext()
        .pipeline()
        .addFirst(
            new FlushConsolidationHandler(
                FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true));
  }

  @Override
  public Future<?> begin(Session session, String fenceTable) {
    String begin = shared ? BEGIN_WITH_SETTINGS : "BEGIN";
    return session.control(begin + ";LOCK " + fenceTable + " IN ACCESS SHARE MODE");
  }

  @Override
  public boolean sharesSessions() {
    return shared;
  }

  /** A pooler greets its clients with a process id of its own making. */
  @Override
  public Future<Boolean> probe(SqlConnection connection) {
    return connection
        .query("SELECT current_setting('transaction_read_only') = 'off', pg_backend_pid()")
        .execute()
        .map(
            rows -> {
              Row row = rows.iterator().next();
              if (poolMode == null
                  && row.getInteger(1) != PgConnection.cast(connection).processId()) {
                shared = true;
              }
              return row.getBoolean(0);
            });
  }

  @Override
  public boolean isReadOnly(DatabaseException refusal) {
    return "25006".equals(refusal.getSqlState());
  }

  @Override
  public boolean isFull(DatabaseException refusal) {
    return "53300".equals(refusal.getSqlState());
  }

  /**
   * If its wait for the standby is cancelled, a commit succeeds with only a warning. That has no
   * code of its own and may be translated, so it is known by the server's function that sends it.
   */
  @Override
  public void watchNotices(SqlConnection connection, Runnable unreplicated) {
    PgConnection.cast(connection)
        .noticeHandler(
            notice -> {
              LOG.debug("PostgreSQL says: {}", notice.getMessage());
              if ("SyncRepWaitForLSN".equals(notice.getRoutine())) {
                unreplicated.run();
              }
            });
  }

  @Override
  public String scratchSetup(List<String> tables) {
    return tables.stream()
        .map("CREATE TEMPORARY TABLE %1$s (LIKE %1$s INCLUDING ALL);"::formatted)
        .collect(joining("", "", "SET search_path = pg_temp"));
  }

  @Override
  public String jdbcUrl(DatabaseAddress address) {
    UrlParameters parameters = address.parameters();
    QueryStringEncoder url = new QueryStringEncoder("jdbc:postgresql://" + address);
    url.addParam("sslmode", address.sslMode());
    url.addParam("channelBinding", parameters.channelBinding());
    url.addParam("ApplicationName", parameters.applicationName());
    if (parameters.serverOptions() != null) {
      url.addParam("options", parameters.serverOptions());
    }
    if (address.caFile() != null) {
      url.addParam("sslrootcert", address.caFile().toString());
    } else if (address.verifies()) {
      url.addParam("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }
    if (shared) {
      // A named statement would outlive the transaction.
      url.addParam("prepareThreshold", "0");
    }
    return url.toString();
  }

  @Override
  public Session onPool(SqlClient pool) {
    return session(pool);
  }

  /** Once a statement of a transaction has failed, the server itself refuses all that follow. */
  @Override
  public Session inTransaction(Context loop, SqlClient connection) {
    return session(connection);
  }

  private Session session(SqlClient client) {
    return new Session() {
      @Override
      public Future<RowSet<Row>> run(String sql, @Nullable Object[] args) {
        return execute(client, sql, args);
      }

      @Override
      public Future<?> write(Table table, List<@Nullable Object[]> rows) {
        return insert(client, table, rows);
      }

      @Override
      public Future<?> control(String sql) {
        return client.query(sql).execute();
      }
    };
  }

  private Future<RowSet<Row>> execute(SqlClient client, String sql, @Nullable Object[] args) {
    Tuple tuple = Tuple.tuple();
    for (Object arg : args) {
      tuple.addValue(arg instanceof Collection<?> list ? array(list) : arg);
    }
    return client.preparedQuery(numbered.get(sql)).execute(tuple);
  }

  private static Object[] array(Collection<?> values) {
    Class<?> type = values.iterator().next().getClass();
    return values.toArray(ObjectArrays.newArray(type, values.size()));
  }

  private static String number(String sql) {
    AtomicInteger position = new AtomicInteger();
    return Pattern.compile("\\?")
        .matcher(sql.replace("IN (?)", "= ANY(?)"))
        .replaceAll(mark -> "\\$" + position.incrementAndGet());
  }

  private Future<?> insert(SqlClient client, Table table, List<@Nullable Object[]> rows) {
    return client
        .preparedQuery(writes.computeIfAbsent(table, Postgres::statement))
        .execute(Tuple.wrap(PostgresArrays.columns(table, rows)));
  }

  private static String statement(Table table) {
    // In the select list, the arrays are read in step without being copied to a temporary store.
    String arrays =
        table.types().stream().map(type -> "unnest(?::" + type + "[])").collect(joining(", "));
    String insert =
        "INSERT INTO " + table.name() + " (" + table.columnList() + ") SELECT " + arrays;
    return number(
        table.key() == null
            ? insert
            : insert
                + " ON CONFLICT ("
                + table.key()
                + ") DO UPDATE SET "
                + table.assignments("%1$s = EXCLUDED.%1$s"));
  }

  @Override
  public int idleSeconds() {
    return 8;
  }

  /** The session's settings rule scans out. */
  @Override
  public String forceIndex(String index) {
    return "";
  }

  @Override
  public String seek(String index, String group, String key, boolean backwards) {
    return "WHERE (%s, %s) %s (?, ?) AND %1$s %s ?"
        .formatted(group, key, backwards ? "<" : ">", backwards ? ">=" : "<=");
  }

  @Override
  public boolean hasPartialIndexes() {
    return true;
  }

  @Override
  public String clockQuery() {
    return "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint";
  }

  @Override
  public String warningsQuery() {
    return """
        SELECT 'PostgreSQL has ' || name || ' off, so a crash can lose wins: turn it on'
        FROM pg_settings
        WHERE name IN ('fsync', 'full_page_writes') AND setting = 'off'""";
  }
}
