package io.seckill.shelf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seckill.coupon.Ticket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Tickets to and from the bytes that {@code shelf.lua} describes. */
final class Records {
  private static final int HEADER_BYTES = 23;

  private Records() {}

  static byte[] id(UUID id) {
    return withId(id, 16).array();
  }

  static byte[] write(Ticket ticket, boolean dead) {
    byte[] key = ticket.key().getBytes(UTF_8);
    return withId(ticket.id(), HEADER_BYTES + key.length)
        .putInt(ticket.quantity())
        .put((byte) (dead ? 1 : 0))
        .putShort((short) key.length)
        .put(key)
        .array();
  }

  private static ByteBuffer withId(UUID id, int length) {
    return ByteBuffer.allocate(length)
        .putLong(id.getMostSignificantBits())
        .putLong(id.getLeastSignificantBits());
  }

  /** One buyer's records, end to end. */
  static List<Ticket> read(String buyerId, byte[] records) {
    List<Ticket> tickets = new ArrayList<>(1);
    ByteBuffer bytes = ByteBuffer.wrap(records);
    while (bytes.hasRemaining()) {
      tickets.add(next(buyerId, bytes));
    }
    return tickets;
  }

  /** A pending entry. Buyer ids hold no control character, so a line break ends one. */
  static List<Ticket> readEntry(byte[] entry) {
    List<Ticket> tickets = new ArrayList<>();
    ByteBuffer bytes = ByteBuffer.wrap(entry);
    while (bytes.hasRemaining()) {
      int end = bytes.position();
      while (entry[end] != '\n') {
        end++;
      }
      String buyerId = text(bytes, end - bytes.position());
      tickets.add(next(buyerId, bytes.position(end + 1)));
      bytes.position(Math.min(bytes.position() + 1, entry.length));
    }
    return tickets;
  }

  private static Ticket next(String buyerId, ByteBuffer bytes) {
    UUID id = new UUID(bytes.getLong(), bytes.getLong());
    int quantity = bytes.getInt();
    bytes.get();
    return new Ticket(id, buyerId, text(bytes, bytes.getShort()), quantity);
  }

  private static String text(ByteBuffer bytes, int length) {
    byte[] text = new byte[length];
    bytes.get(text);
    return new String(text, UTF_8);
  }

  static byte[] prints(List<Ticket> tickets) {
    ByteBuffer prints = ByteBuffer.allocate(Integer.BYTES * tickets.size());
    tickets.forEach(ticket -> prints.putInt(Shelf.print(ticket.buyerId())));
    return prints.array();
  }
}
