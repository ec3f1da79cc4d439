package io.seckill.edge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.MultiMap;
import io.vertx.core.json.JsonObject;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;

/** One connection to a test's own gateway, on which the test chooses every byte. */
public final class Caller implements AutoCloseable {
  public record Answer(int status, MultiMap headers, String body) {
    public String field(String name) {
      return new JsonObject(body).getString(name);
    }

    public int retryAfter() {
      return Integer.parseInt(headers.get("retry-after"));
    }
  }

  private final Socket socket;
  private final InputStream in;

  public Caller(int port) throws IOException {
    this(new Socket(InetAddress.getLoopbackAddress(), port));
  }

  public Caller(Socket socket) throws IOException {
    this.socket = socket;
    socket.setSoTimeout(20_000);
    socket.setTcpNoDelay(true);
    in = new BufferedInputStream(socket.getInputStream());
  }

  /** On a connection of its own. */
  public static Answer once(int port, String methodAndPath, String... headers) {
    try (Caller caller = new Caller(port)) {
      return caller.ask(methodAndPath, headers);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Answer ask(String methodAndPath, String... headers) throws IOException {
    return send(methodAndPath, headers).answer();
  }

  public Caller send(String methodAndPath, String... headers) throws IOException {
    StringBuilder head = new StringBuilder(methodAndPath + " HTTP/1.1\r\nHost: localhost\r\n");
    for (String header : headers) {
      head.append(header).append("\r\n");
    }
    return write(head + "\r\n");
  }

  public Caller write(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return this;
  }

  public Answer answer() throws IOException {
    int status = Integer.parseInt(line().split(" ")[1]);
    MultiMap headers = MultiMap.caseInsensitiveMultiMap();
    for (String line = line(); !line.isEmpty(); line = line()) {
      String[] parts = line.split(": ?", 2);
      headers.add(parts[0], parts[1]);
    }
    String length = headers.get("content-length");
    byte[] body = in.readNBytes(length == null ? 0 : Integer.parseInt(length));
    return new Answer(status, headers, new String(body, UTF_8));
  }

  public boolean hasAnswer() {
    try {
      return in.available() > 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for the gateway's next move, and says whether it was to close. */
  public boolean isClosedNext() throws IOException {
    try {
      return in.read() < 0;
    } catch (SocketException reset) {
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("the gateway closed the connection");
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }
}
