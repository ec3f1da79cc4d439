package io.seckill.sheet;

import io.seckill.coupon.Rejection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One row under the header. What is wrong with it goes to the file's mistakes. */
final class Row {
  private final long number;
  private final List<String> cells;
  private final Header header;
  private final Mistakes mistakes;
  private boolean sound = true;

  Row(long number, List<String> cells, Header header, Mistakes mistakes) {
    this.number = number;
    this.cells = cells;
    this.header = header;
    this.mistakes = mistakes;
  }

  long number() {
    return number;
  }

  boolean sound() {
    return sound;
  }

  /** Null if the file lacks the column, or if {@code reader} throws a {@link Rejection}. */
  <T> @Nullable T read(String field, Function<String, @Nullable T> reader) {
    String cell = header.cell(field, cells);
    try {
      return cell == null ? null : reader.apply(cell);
    } catch (Rejection wrong) {
      reject(field, wrong.detail());
      return null;
    }
  }

  void reject(String field, String cause) {
    sound = false;
    mistakes.add(mistake(field, cause));
  }

  Mistake mistake(@Nullable String field, String cause) {
    return new Mistake(number, field == null ? null : header.heading(field), cause);
  }
}
