package io.seckill.deploy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows the relative links of the Markdown pages in a folder. */
final class MarkdownLinks {
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern CODE_SPAN = Pattern.compile("`[^`\n]*`");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)");
  private static final Pattern ABSOLUTE = Pattern.compile("[a-z]+:.*");

  /** The target in {@code [text](target)}, {@code [name]: target} or an HTML attribute. */
  private static final Pattern LINK =
      Pattern.compile("(?m)(?:]\\(|^\\[[^]\n]+]: +|\\b(?:src|href)=\")([^\\s)\"]+)");

  private MarkdownLinks() {}

  /** Each link that leads to no file under {@code root}, or to no heading, after its page. */
  static List<String> dead(Path root) throws IOException {
    List<String> dead = new ArrayList<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path page : files.filter(file -> file.toString().endsWith(".md")).sorted().toList()) {
        String text = CODE_SPAN.matcher(prose(page)).replaceAll("");
        for (MatchResult match : LINK.matcher(text).results().toList()) {
          String link = match.group(1);
          if (!ABSOLUTE.matcher(link).matches() && !resolves(root, page, link)) {
            dead.add(root.relativize(page) + ": " + link);
          }
        }
      }
    }
    return dead;
  }

  private static boolean resolves(Path root, Path page, String link) throws IOException {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]).normalize();
    return target.startsWith(root)
        && Files.exists(target)
        && (parts.length == 1 || anchors(target).contains(parts[1]));
  }

  /** As GitHub makes them: a heading that comes again gets -1, -2 and so on. */
  private static Set<String> anchors(Path page) throws IOException {
    Set<String> anchors = new HashSet<>();
    for (MatchResult heading : HEADING.matcher(prose(page)).results().toList()) {
      String words = heading.group(1).toLowerCase(Locale.ROOT);
      String first = words.replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-');
      String anchor = first;
      for (int repeat = 1; !anchors.add(anchor); repeat++) {
        anchor = first + "-" + repeat;
      }
    }
    return anchors;
  }

  private static String prose(Path page) throws IOException {
    return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
  }
}
