package io.seckill.sheet;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;

/** Collects a file's mistakes, so that its author hears of them all at once. */
final class Mistakes {
  private static final int MAX_LISTED = 1000;
  private static final int MAX_QUOTED = 48;

  private final List<Mistake> listed = new ArrayList<>();
  private int count;

  static String quote(String cell) {
    return '"' + Ascii.truncate(cell, MAX_QUOTED, "...") + '"';
  }

  void add(Mistake mistake) {
    if (count++ < MAX_LISTED) {
      listed.add(mistake);
    }
  }

  void throwIfAny() {
    if (count > 0) {
      listed.sort(comparing(Mistake::row, nullsFirst(naturalOrder())));
      throw new BadSheet(List.copyOf(listed), count);
    }
  }
}
