package io.seckill.cli.command;

import io.seckill.platform.problem.Rejection;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the file that a command sends. */
public final class Inputs {
  /** Above what any route takes, so that the gateway names its own limit. */
  private static final int MAX_BYTES = 64 << 20;

  private Inputs() {}

  /** {@code -} is standard input. */
  public static byte[] read(Path file) throws IOException {
    try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw Rejection.invalid(file + " is over 64 MiB");
      }
      return bytes;
    }
  }
}
