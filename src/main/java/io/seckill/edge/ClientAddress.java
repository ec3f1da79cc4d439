package io.seckill.edge;

import com.google.common.net.HostAndPort;
import io.netty.util.NetUtil;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the client behind trusted proxies. Each proxy appends the address that it heard from, so
 * only the right end of {@code X-Forwarded-For} is theirs; the rest is whatever the client wrote.
 */
final class ClientAddress {
  private static final int MAX_HOPS = 16;

  /** Outside the IPv6 prefixes that are handed out. */
  private static final long IPV4 = 0xFFFFL << 32;

  private final Networks proxies;

  ClientAddress(Networks proxies) {
    this.proxies = proxies;
  }

  boolean isProxy(InetAddress peer) {
    return proxies.contains(peer);
  }

  /**
   * The nearest hop that is not a trusted proxy, or null if there is none. An entry that is not an
   * address is put down to the proxy that wrote it.
   */
  @Nullable InetAddress behind(InetAddress proxy, List<String> forwardedFor) {
    InetAddress nearest = proxy;
    int hops = 0;
    for (int line = forwardedFor.size() - 1; line >= 0; line--) {
      String entries = forwardedFor.get(line);
      for (int end = entries.length(); end >= 0; ) {
        int comma = entries.lastIndexOf(',', end - 1);
        InetAddress hop = parse(entries.substring(comma + 1, end).strip());
        if (hop == null || ++hops > MAX_HOPS) {
          return nearest;
        }
        if (!proxies.contains(hop)) {
          return hop;
        }
        nearest = hop;
        end = comma;
      }
    }
    return null;
  }

  /** What counts as one client: an IPv4 address, or the /64 in which an IPv6 host can roam. */
  static Long group(InetAddress address) {
    ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
    return address instanceof Inet6Address
        ? bytes.getLong()
        : IPV4 | Integer.toUnsignedLong(bytes.getInt());
  }

  private static @Nullable InetAddress parse(String entry) {
    try {
      // Some balancers add the port. Neither call looks up a name.
      return NetUtil.createInetAddressFromIpAddressString(HostAndPort.fromString(entry).getHost());
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }
}
