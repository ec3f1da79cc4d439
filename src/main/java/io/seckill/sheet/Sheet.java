package io.seckill.sheet;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * Finds the table in a file. Its header is the row, among the first few and under any separator,
 * that names the most known columns; whatever stands above it is a title.
 */
final class Sheet {
  private static final String SEPARATORS = ",;\t|";
  private static final CharMatcher ANY_SEPARATOR = CharMatcher.anyOf(SEPARATORS);
  private static final int MAX_TITLE_ROWS = 50;
  private static final int MAX_SEPARATORS = 4_000_000;
  private static final CharMatcher PADDING =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\uFEFF\u200B"));

  private record Candidate(char separator, long row, List<String> cells, long known) {}

  private Sheet() {}

  /** Visits the rows that are not empty. Throws {@link BadSheet} if there is no table to read. */
  static void read(
      byte[] file,
      Charset encoding,
      Columns columns,
      int maxRows,
      Mistakes mistakes,
      Consumer<Row> visit) {
    String text = decode(file, encoding);
    Candidate found = findHeader(text, columns);
    Header header = new Header(found.row(), found.cells(), columns, mistakes);
    int rows = 0;
    long number = 0;
    try {
      for (CSVRecord record : parse(text, found.separator())) {
        number = record.getRecordNumber();
        List<String> cells = cells(record);
        if (number <= header.row()
            || cells.stream().allMatch(String::isEmpty)
            || header.repeatedBy(cells)) {
          continue;
        }
        if (++rows > maxRows) {
          throw whole("one file takes at most " + maxRows + " rows: split it");
        }
        String misfit = header.misfit(cells);
        if (misfit == null) {
          visit.accept(new Row(number, cells, header, mistakes));
        } else {
          mistakes.add(new Mistake(number, null, misfit));
        }
      }
    } catch (UncheckedIOException e) {
      mistakes.add(
          new Mistake(number + 1, null, "a quoted cell is not closed where its cell ends"));
      return;
    }
    if (rows == 0) {
      mistakes.add(new Mistake(null, null, "the file has no rows under its header"));
    }
  }

  private static String decode(byte[] file, Charset encoding) {
    if (file.length >= 4 && file[0] == 'P' && file[1] == 'K' && file[2] == 3 && file[3] == 4) {
      throw whole("the file is a workbook: save it as CSV");
    }
    String text;
    try {
      text = encoding.newDecoder().decode(ByteBuffer.wrap(file)).toString();
    } catch (CharacterCodingException e) {
      throw whole(
          "the file is not "
              + encoding
              + ": set the option encoding, such as GB18030 for Chinese Excel and WPS");
    }
    // The parser holds a whole row, and an empty cell costs far more than its one byte.
    if (ANY_SEPARATOR.countIn(text) > MAX_SEPARATORS) {
      throw whole("the file has too many cells: delete its empty rows and columns");
    }
    return CharMatcher.is('\uFEFF').trimLeadingFrom(text);
  }

  private static Candidate findHeader(String text, Columns columns) {
    Candidate best = null;
    for (int at = 0; at < SEPARATORS.length(); at++) {
      best = better(best, text, SEPARATORS.charAt(at), columns);
    }
    if (best == null) {
      throw whole("no header was found: one row must name the columns, such as " + columns.key());
    }
    return best;
  }

  private static @Nullable Candidate better(
      @Nullable Candidate best, String text, char separator, Columns columns) {
    try {
      Iterator<CSVRecord> records = parse(text, separator).iterator();
      for (long row = 1; row <= MAX_TITLE_ROWS && records.hasNext(); row++) {
        List<String> cells = cells(records.next());
        // Headings match without their punctuation, so "id;;" would pass for one under commas.
        long known =
            cells.stream()
                .filter(ANY_SEPARATOR::matchesNoneOf)
                .map(columns::field)
                .filter(Objects::nonNull)
                .count();
        if (known > (best == null ? 0 : best.known())) {
          best = new Candidate(separator, row, cells, known);
        }
      }
      return best;
    } catch (UncheckedIOException quotesOfAnotherSeparator) {
      return best;
    }
  }

  private static CSVParser parse(String text, char separator) {
    try {
      return CSVParser.parse(
          text,
          CSVFormat.RFC4180
              .builder()
              .setDelimiter(separator)
              .setIgnoreSurroundingSpaces(true)
              .get());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> cells(CSVRecord record) {
    return record.stream().map(PADDING::trimFrom).toList();
  }

  private static BadSheet whole(String cause) {
    return BadSheet.of(new Mistake(null, null, cause));
  }
}
