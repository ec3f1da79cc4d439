package io.seckill.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.seckill.http.Site;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;

/**
 * Serves the example page for buyers. It has a port of its own, so that it calls the gateway across
 * origins, as a shop's page does.
 */
public final class BuyerPage implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  private final HttpServer server;

  private BuyerPage(HttpServer server) {
    this.server = server;
  }

  /** Port 0 takes a free one. The page is there once {@link #pointAt} has been called. */
  public static BuyerPage open(int port) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, port), 0);
    server.start();
    return new BuyerPage(server);
  }

  /** What the gateway's {@code cors.origins} must hold. */
  public List<String> origins() {
    return List.of(origin(LOOPBACK, port()), origin("localhost", port()));
  }

  public String url() {
    return origin(LOOPBACK, port()) + "/";
  }

  /** Call it once, with the gateway's public port. */
  public void pointAt(int gatewayPort) {
    String gateway = origin(LOOPBACK, gatewayPort);
    Site site = new Site(BuyerPage.class, "buyer", gateway);
    Site.File config =
        site.of("js", ("export const GATEWAY = \"" + gateway + "\";\n").getBytes(UTF_8));
    server.createContext("/config.js", exchange -> send(exchange, Optional.of(config)));
    server.createContext(
        "/",
        exchange -> {
          String name = exchange.getRequestURI().getPath().substring(1);
          send(exchange, site.file(name.isEmpty() ? "index.html" : name));
        });
  }

  private static void send(HttpExchange exchange, Optional<Site.File> file) throws IOException {
    try (exchange) {
      if (file.isEmpty()) {
        exchange.sendResponseHeaders(404, -1);
        return;
      }
      file.get().headers().forEach(exchange.getResponseHeaders()::set);
      exchange.sendResponseHeaders(200, file.get().bytes().length);
      exchange.getResponseBody().write(file.get().bytes());
    }
  }

  private int port() {
    return server.getAddress().getPort();
  }

  private static String origin(String host, int port) {
    return "http://" + host + ":" + port;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
