package io.seckill.ledger;

import io.seckill.ledger.schema.Migrations;
import io.seckill.platform.sql.DatabaseAddress;
import io.seckill.tools.servers.SqlServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** What an administrator does to a database, past the gateway. */
public final class Jdbc {
  private Jdbc() {}

  /** Runs the statements in one session, and answers the first column of their rows. */
  public static List<String> run(String url, String... statements) {
    try (Connection connection = SqlServer.connect(url);
        Statement statement = connection.createStatement()) {
      List<String> column = new ArrayList<>();
      for (String sql : statements) {
        if (statement.execute(sql)) {
          ResultSet rows = statement.getResultSet();
          while (rows.next()) {
            column.add(rows.getString(1));
          }
        }
      }
      return column;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The one host that the URL names. */
  public static DatabaseAddress host(String url) {
    DatabaseAddress address = DatabaseAddress.parse(url, null);
    return address.at(address.server(), false);
  }

  /** The gateway's own migrations, set up to run on this database. */
  public static FluentConfiguration flyway(String url) {
    DatabaseAddress host = host(url);
    return Migrations.flyway(host.dialect())
        .dataSource(
            host.dialect().jdbcUrl(host), host.server().getUser(), host.server().getPassword());
  }

  public static String name(String url) {
    return url.substring(url.lastIndexOf('/') + 1);
  }
}
