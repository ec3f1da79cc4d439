package io.seckill.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;

/** A file for an import. Another thread may ask how much of it has been sent. */
public final class Upload {
  /** At this rate, a file of a million short ids is allowed a quarter of an hour. */
  private static final int SLOWEST_BYTES_PER_SECOND = 10_000;

  private static final int SNIFFED_BYTES = 64;

  private final byte[] bytes;
  private volatile ByteArrayInputStream unsent;

  public Upload(byte[] bytes) {
    this.bytes = bytes;
    unsent = new ByteArrayInputStream(bytes);
  }

  public int size() {
    return bytes.length;
  }

  public int sent() {
    return bytes.length - unsent.available();
  }

  /** For a route that takes either a JSON object or a spreadsheet. */
  String contentType() {
    String start = new String(bytes, 0, Math.min(bytes.length, SNIFFED_BYTES), UTF_8);
    return start.matches("(?s)\\uFEFF?\\s*\\{\\s*\".*") ? "application/json" : "text/csv";
  }

  /** How long a gateway may work on this file without answering. */
  Duration allowance() {
    return Duration.ofSeconds(bytes.length / SLOWEST_BYTES_PER_SECOND);
  }

  BodyPublisher publisher() {
    return bytes.length == 0
        ? BodyPublishers.noBody()
        : BodyPublishers.fromPublisher(BodyPublishers.ofInputStream(this::open), bytes.length);
  }

  private InputStream open() {
    ByteArrayInputStream stream = new ByteArrayInputStream(bytes);
    unsent = stream;
    return stream;
  }
}
