package io.seckill.edge.settings;

import io.seckill.platform.settings.Setting;
import io.seckill.platform.settings.TlsSettings;
import java.time.Duration;

/** The public port, and its bounds. Each bound is for one instance. */
public record HttpSettings(
    @Setting(value = "0.0.0.0", doc = "Address of the public port.") String host,
    @Setting(value = "8080", doc = "The public port. 0 takes a free one.") int port,
    @Setting(value = "0", doc = "Event loops that serve it. 0 is one for each core.") int loops,
    @Setting(value = "30000", doc = "Open connections. One more is answered 503 and closed.")
        int maxConnections,
    @Setting(value = "10000", doc = "The same for one address, unless it is a trusted proxy.")
        int maxConnectionsPerAddress,
    @Setting(value = "16384", doc = "Bytes of headers in a request, cookies included.")
        int maxHeaderBytes,
    @Setting(value = "20000", doc = "Requests being worked on. Reads are shed from half of it.")
        int maxInFlight,
    @Setting(value = "1s", doc = "Lasting event-loop delay. Reads are shed from half of it.")
        Duration maxLoopDelay,
    @Setting(value = "10s", doc = "For a TLS handshake, for the first headers, and for each body.")
        Duration requestTimeout,
    @Setting(value = "75s", doc = "From one request to the next. Keep it above the proxy's.")
        Duration idleTimeout,
    @Setting(
            value = "30s",
            doc =
                "How long a [reader](../operations/edge.md#slow-readers) may take nothing. For both ports.")
        Duration sendTimeout,
    @Setting(
            value = "134217728",
            doc = "Memory for answers that wait for their readers. Each port has this much.")
        long maxUnsentBytes,
    @Setting(value = "1s", doc = "How long a stopping instance serves on after it turns unready.")
        Duration drainDelay,
    @Setting(value = "10s", doc = "How long it then waits for requests in flight.")
        Duration drainTimeout,
    TlsSettings tls) {

  public HttpSettings {
    Ranges.port(port);
    Ranges.within("loops", loops, 0, 256);
    Ranges.within("maxConnections", maxConnections, 1, 10_000_000);
    Ranges.within("maxConnectionsPerAddress", maxConnectionsPerAddress, 1, 10_000_000);
    Ranges.within("maxHeaderBytes", maxHeaderBytes, 1024, 1 << 20);
    Ranges.within("maxInFlight", maxInFlight, 2, 10_000_000);
    Ranges.atLeast("maxLoopDelay", maxLoopDelay, 10);
    Ranges.atLeast("requestTimeout", requestTimeout, 100);
    Ranges.atLeast("idleTimeout", idleTimeout, 100);
    Ranges.atLeast("sendTimeout", sendTimeout, 100);
    if (maxUnsentBytes < 1 << 20) {
      throw new IllegalArgumentException("maxUnsentBytes must be at least 1048576");
    }
  }

  public int loopCount() {
    return loops > 0 ? loops : Runtime.getRuntime().availableProcessors();
  }
}
