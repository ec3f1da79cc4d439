package io.seckill.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.vertx.core.Future;
import io.vertx.mysqlclient.MySQLBuilder;
import io.vertx.mysqlclient.MySQLConnectOptions;
import io.vertx.mysqlclient.SslMode;
import io.vertx.sqlclient.ClientBuilder;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.SqlConnectOptions;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * MySQL 8 and MariaDB. They have no arrays, and a prepared statement for each size of batch would
 * cost a second round trip. So values travel in the statement: numbers as digits and all else as
 * hex literals, which no text can break out of, whatever the SQL mode.
 */
final class Mysql implements Dialect {
  /** Well under the smallest default {@code max_allowed_packet}, 16 MB. */
  private static final int MAX_STATEMENT_CHARS = 2_000_000;

  private static final HexFormat HEX = HexFormat.of();

  @Override
  public String name() {
    return "mysql";
  }

  @Override
  public ClientBuilder<Pool> pool() {
    return MySQLBuilder.pool();
  }

  @Override
  public SqlConnectOptions parse(String url) {
    return MySQLConnectOptions.fromUri(url);
  }

  @Override
  public SqlConnectOptions options(Address address) {
    SslMode mode =
        switch (address.sslMode()) {
          case "prefer" -> SslMode.PREFERRED;
          case "require" -> SslMode.REQUIRED;
          case "verify-ca" -> SslMode.VERIFY_CA;
          case "verify-full" -> SslMode.VERIFY_IDENTITY;
          default -> SslMode.DISABLED;
        };
    return new MySQLConnectOptions(address.server())
        .setSslMode(mode)
        .setCharset("utf8mb4")
        .setSslOptions(address.tls());
  }

  /** MySQL cannot time out an idle transaction alone, so there any idle connection ends. */
  @Override
  public String sessionSetup() {
    return """
        SET SESSION innodb_lock_wait_timeout = 8, sql_mode = 'STRICT_ALL_TABLES', autocommit = 1
        /*!80000 , transaction_isolation = 'READ-COMMITTED', wait_timeout = 3 */
        /*M!100300 , tx_isolation = 'READ-COMMITTED', idle_transaction_timeout = 3 */""";
  }

  /** A read-only session may still write its temporary tables. */
  @Override
  public String scratchSetup(List<String> tables) {
    return tables.stream()
        .map("CREATE TEMPORARY TABLE twin LIKE %1$s; ALTER TABLE twin RENAME %1$s;"::formatted)
        .collect(joining("", "", "SET SESSION TRANSACTION READ ONLY"));
  }

  @Override
  public String jdbcUrl(Address address) {
    String mode =
        switch (address.sslMode()) {
          case "require" -> "trust";
          case "prefer" -> "disable";
          default -> address.sslMode();
        };
    String trust = address.caFile() == null ? "" : "&serverSslCert=" + address.caFile();
    return "jdbc:mariadb://" + address + "?allowPublicKeyRetrieval=true&sslMode=" + mode + trust;
  }

  @Override
  public Future<RowSet<Row>> run(SqlClient client, String sql, @Nullable Object[] args) {
    StringBuilder statement = new StringBuilder();
    int from = 0;
    for (Object arg : args) {
      int mark = sql.indexOf('?', from);
      literal(statement.append(sql, from, mark), arg);
      from = mark + 1;
    }
    return client.query(statement.append(sql, from, sql.length()).toString()).execute();
  }

  @Override
  public Future<?> write(SqlClient client, Table table, List<@Nullable Object[]> rows) {
    StringBuilder statement =
        new StringBuilder("INSERT INTO " + table.name() + " (" + table.columnList() + ") VALUES ");
    int written = 0;
    while (written < rows.size() && statement.length() < MAX_STATEMENT_CHARS) {
      literal(statement.append(written == 0 ? "(" : ",("), Arrays.asList(rows.get(written++)));
      statement.append(')');
    }
    if (table.key() != null) {
      statement
          .append(" ON DUPLICATE KEY UPDATE ")
          .append(table.assignments("%1$s = VALUES(%1$s)"));
    }
    Future<?> sent = client.query(statement.toString()).execute();
    List<@Nullable Object[]> rest = rows.subList(written, rows.size());
    return rest.isEmpty() ? sent : sent.compose(done -> write(client, table, rest));
  }

  private static void literal(StringBuilder sql, @Nullable Object value) {
    if (value == null || value instanceof Number || value instanceof Boolean) {
      sql.append(value);
    } else if (value instanceof UUID id) {
      sql.append("X'")
          .append(HEX.toHexDigits(id.getMostSignificantBits()))
          .append(HEX.toHexDigits(id.getLeastSignificantBits()))
          .append('\'');
    } else if (value instanceof Collection<?> values) {
      String comma = "";
      for (Object each : values) {
        literal(sql.append(comma), each);
        comma = ",";
      }
    } else {
      HEX.formatHex(sql.append("X'"), ((String) value).getBytes(UTF_8)).append('\'');
    }
  }

  /** A deadlock ends the transaction, and each later statement would commit by itself. */
  @Override
  public boolean errorFailsTheRest() {
    return false;
  }

  @Override
  public int idleSeconds() {
    return 2;
  }

  @Override
  public String couponPage() {
    return "FORCE INDEX (claims_by_coupon) WHERE coupon_id = ? AND id > ? AND coupon_id = ?";
  }

  @Override
  public String lapsedHolds() {
    return "lapses_at <= ?";
  }

  @Override
  public String clockQuery() {
    return "SELECT CAST(UNIX_TIMESTAMP(NOW(3)) * 1000 AS SIGNED)";
  }

  @Override
  public String warningsQuery() {
    return """
        SELECT 'innodb_flush_log_at_trx_commit is not 1, so a crash can lose wins: set it to 1'
        FROM DUAL WHERE @@innodb_flush_log_at_trx_commit NOT IN (1, 3)
        UNION ALL SELECT 'sync_binlog is not 1, so a crash can lose wins: set it to 1'
        FROM DUAL WHERE @@log_bin AND @@sync_binlog <> 1
        UNION ALL SELECT 'MySQL 5 cannot be set up safely for a sale: use MySQL 8'
        FROM DUAL WHERE VERSION() LIKE '5.%'""";
  }
}
