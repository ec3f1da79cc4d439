package io.seckill.events;

import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.coupon.Move;
import io.seckill.coupon.Ticket;
import io.seckill.ledger.Outbox;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RelayTest {
  @Test
  void aClaimsNextEventWaitsForTheNextWave() {
    List<Outbox.Entry> rows = List.of(row(1, 2), row(3), row(4, 1), row(5));

    assertThat(Relay.untilAClaimRepeats(rows)).isEqualTo(rows.subList(0, 2));
  }

  private static Outbox.Entry row(int... claims) {
    return new Outbox.Entry(
        claims[0],
        Move.LOCK,
        Instant.EPOCH,
        IntStream.of(claims)
            .mapToObj(id -> new Ticket(new UUID(0x7000, id), "b", "", 1).pending("c", 1))
            .map(Outbox.Line::of)
            .toList());
  }
}
