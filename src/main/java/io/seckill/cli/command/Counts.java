package io.seckill.cli.command;

/** Words a count for a line of output. */
public final class Counts {
  private Counts() {}

  /** Gives "1 claim" or "1,200 claims". The noun must form its plural with an s. */
  public static String of(long count, String noun) {
    return "%,d %s%s".formatted(count, noun, count == 1 ? "" : "s");
  }
}
