package io.seckill.cli.command;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CaseFormat;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import io.seckill.cli.client.Upload;
import io.seckill.platform.json.Json;
import java.io.Console;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Results go to standard output; progress and errors go to standard error. */
public final class Terminal {
  private static final long LOG_EVERY = TimeUnit.SECONDS.toNanos(2);
  private static final long REDRAW_EVERY = TimeUnit.MILLISECONDS.toNanos(200);

  private final PrintWriter out;
  private final PrintWriter err;

  private final @Nullable Keyboard keyboard;
  private final boolean interactive;

  private long lastProgress = System.nanoTime();
  private int drawn;

  /** Reads a line that the operator types; null at the end of input. */
  public interface Keyboard {
    @Nullable String readLine();
  }

  /** Null unless standard input and output are both a terminal. */
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal() needs Java 22.
  static @Nullable Keyboard systemKeyboard() {
    Console console = System.console();
    return console == null ? null : console::readLine;
  }

  public Terminal(CommandLine command, @Nullable Keyboard keyboard) {
    this.keyboard = keyboard;
    interactive = keyboard != null;
    out = command.getOut();
    err = command.getErr();
  }

  public synchronized void line(String text) {
    erase();
    out.println(harmless(text));
    out.flush();
  }

  public void warn(String text) {
    note("warning: " + text);
  }

  public synchronized void note(String text) {
    erase();
    err.println(harmless(text));
    err.flush();
  }

  public boolean canAsk() {
    return interactive;
  }

  /** Asks a question, and takes any answer but y or yes as no. */
  public synchronized boolean agrees(String question) {
    erase();
    err.print(question);
    err.flush();
    String answer = keyboard == null ? null : keyboard.readLine();
    return answer != null && answer.strip().matches("(?i)y|yes");
  }

  public synchronized void json(Object value) {
    erase();
    try {
      out.println(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value));
      out.flush();
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** JSON has its control characters escaped, so it is printed as it is. */
  public synchronized void jsonLine(JsonNode value) {
    out.println(Json.text(value));
  }

  /** Pads all columns but the last, which may hold text of any width. */
  public void table(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int at = 0; at < widths.length; at++) {
        widths[at] = Math.max(widths[at], row.get(at).length());
      }
    }
    for (List<String> row : rows) {
      List<String> cells = new ArrayList<>();
      for (int at = 0; at < widths.length; at++) {
        cells.add(row.get(at) + " ".repeat(widths[at] - row.get(at).length()));
      }
      line(String.join("  ", cells).stripTrailing());
    }
  }

  /** Prints some fields of JSON objects, under their names. */
  public void table(List<String> fields, Iterable<JsonNode> items) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        Lists.transform(
            fields, field -> CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, field)));
    items.forEach(item -> rows.add(Lists.transform(fields, field -> item.path(field).asText("-"))));
    table(rows);
  }

  /** Prints a JSON object as a name and a value on each line. */
  public void fields(String json, Zone zone) {
    List<List<String>> rows = new ArrayList<>();
    Json.stored(json, JsonNode.class)
        .forEachEntry(
            (name, value) -> {
              String text = value.isTextual() ? value.asText() : value.toString();
              boolean verbatim = name.equals("title") || name.equals("details");
              rows.add(List.of(name, verbatim ? text : zone.showIn(text)));
            });
    table(rows);
  }

  /** One line that is redrawn on a terminal, and a line every two seconds in a log. */
  public synchronized void progress(String text) {
    long now = System.nanoTime();
    if (now - lastProgress < (interactive ? REDRAW_EVERY : LOG_EVERY)) {
      return;
    }
    lastProgress = now;
    erase();
    err.print(interactive ? text : text + System.lineSeparator());
    err.flush();
    drawn = interactive ? text.length() : 0;
  }

  /** Shows the seconds that pass while the gateway works on one request. */
  public <T> T waiting(String doing, Supplier<T> work) {
    return ticking(() -> doing, work);
  }

  /** Like {@link #waiting}, but first shows how much of the file has been sent. */
  public <T> T sending(Upload file, boolean dryRun, Supplier<T> work) {
    String size = "%,d KiB".formatted((file.size() + 1023) >> 10);
    return ticking(
        () ->
            file.sent() < file.size()
                ? "Sending " + size + ", " + 100L * file.sent() / file.size() + "%"
                : (dryRun ? "Checking " : "Applying ") + size,
        work);
  }

  private <T> T ticking(Supplier<String> doing, Supplier<T> work) {
    long started = System.nanoTime();
    ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    Future<?> ticks =
        clock.scheduleAtFixedRate(
            () ->
                progress(doing.get() + ", " + (System.nanoTime() - started) / 1_000_000_000 + " s"),
            1,
            1,
            TimeUnit.SECONDS);
    try {
      return work.get();
    } finally {
      ticks.cancel(false);
      clock.shutdown();
    }
  }

  /**
   * Whether a full disk or a closed pipe lost some output. {@code System.out} hides such errors
   * from the writer that wraps it, so both are asked.
   */
  public boolean lostOutput() {
    return out.checkError() || System.out.checkError();
  }

  private void erase() {
    if (drawn > 0) {
      err.print("\r" + " ".repeat(drawn) + "\r");
      err.flush();
      drawn = 0;
    }
  }

  /**
   * Replaces control characters, because a cell that is quoted from a file may hold escape
   * sequences.
   */
  private static String harmless(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, ' ');
  }
}
