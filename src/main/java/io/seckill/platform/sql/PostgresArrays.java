package io.seckill.platform.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns rows into one array for each column, which is how a batch travels to PostgreSQL. */
public final class PostgresArrays {
  private PostgresArrays() {}

  /**
   * Returns a select list that yields the rows, and adds its arguments to {@code args}. A column
   * whose values are all equal travels as one value, which saves both sides most of their work.
   */
  public static String selectList(Rows rows, List<@Nullable Object> args) {
    StringJoiner list = new StringJoiner(", ");
    List<String> types = rows.table().types();
    for (int column = 0; column < types.size(); column++) {
      // The first column is always an array, so that the list yields every row.
      if (column > 0 && isConstant(rows.values(), column)) {
        list.add("?::" + types.get(column));
        args.add(rows.values().get(0)[column]);
      } else {
        list.add("unnest(?::" + types.get(column) + "[])");
        args.add(column(types.get(column), rows.values(), column));
      }
    }
    return list.toString();
  }

  private static boolean isConstant(List<@Nullable Object[]> rows, int column) {
    Object first = rows.get(0)[column];
    for (@Nullable Object[] row : rows) {
      if (!Objects.equals(row[column], first)) {
        return false;
      }
    }
    return true;
  }

  /** The rows as one array for each column. */
  static List<@Nullable Object[]> columns(Table table, List<@Nullable Object[]> rows) {
    List<@Nullable Object[]> columns = new ArrayList<>();
    for (int column = 0; column < table.types().size(); column++) {
      columns.add(column(table.types().get(column), rows, column));
    }
    return columns;
  }

  private static @Nullable Object[] column(String type, List<@Nullable Object[]> rows, int column) {
    @Nullable Object[] values = arrayOf(type, rows.size());
    for (int row = 0; row < values.length; row++) {
      values[row] = rows.get(row)[column];
    }
    return values;
  }

  private static @Nullable Object[] arrayOf(String type, int length) {
    return switch (type) {
      case "text" -> new String[length];
      case "uuid" -> new UUID[length];
      case "int" -> new Integer[length];
      case "bigint" -> new Long[length];
      case "boolean" -> new Boolean[length];
      default -> throw new IllegalArgumentException(type);
    };
  }
}
