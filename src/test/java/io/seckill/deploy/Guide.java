package io.seckill.deploy;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;

/** The commands of one page of docs/guides, and the answers that the page shows for them. */
record Guide(List<Example> examples) {
  /** The script prints this line after each example. */
  static final String END = "-- end of the example --\n";

  private static final Pattern EXAMPLE =
      Pattern.compile("(?s)(<!-- not run:[^\n]*\n)?```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?");

  /** A command prints such lines while it is slow, so they differ from run to run. */
  private static final Pattern PROGRESS = Pattern.compile("(?m)^[A-Z]\\w+ing\\b.* \\d+ (s|MiB)\n");

  /** {@code answer} is null if the page shows none. */
  record Example(String commands, String answer) {
    /** Whether the page shows this output. The widths of a table's columns do not matter. */
    boolean shows(String output) {
      if (answer == null) {
        return true;
      }
      String pattern = squeeze(answer).lines().map(Example::linePattern).collect(joining());
      return squeeze(PROGRESS.matcher(output).replaceAll("")).matches(pattern);
    }

    private static String linePattern(String line) {
      return line.equals("…")
          ? "(?:.*\n)*"
          : Splitter.on('…').splitToStream(line).map(Pattern::quote).collect(joining(".*")) + "\n";
    }

    private static String squeeze(String text) {
      return text.replaceAll(" +", " ");
    }
  }

  static Guide of(String page) {
    return new Guide(
        EXAMPLE
            .matcher(page)
            .results()
            .filter(block -> block.group(1) == null)
            .map(block -> new Example(block.group(2), block.group(3)))
            .toList());
  }

  String script() {
    return examples.stream()
        .map(example -> example.commands() + "printf %s '" + END + "'\n")
        .collect(joining());
  }
}
