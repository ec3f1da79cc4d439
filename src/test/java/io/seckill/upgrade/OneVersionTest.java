package io.seckill.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.seckill.ledger.Ledger;
import io.seckill.ledger.claims.EventAppender;
import io.seckill.model.claim.Clearance;
import io.seckill.model.claim.Ticket;
import io.seckill.model.claim.TicketBatch;
import io.seckill.platform.settings.Secret;
import io.seckill.platform.sql.DatabaseSettings;
import io.seckill.testing.Databases;
import io.seckill.testing.Shop;
import io.seckill.tools.servers.SqlServer;
import io.vertx.core.Future;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What migration V11 does for the releases before it. {@code loadtest/check-upgrade} shows the same
 * with the real releases left running.
 */
@Tag("long")
class OneVersionTest {
  private static final List<String> NO_SUCH_COLUMN_OR_TABLE =
      List.of("42703", "42S22", "42P01", "42S02");

  @ParameterizedTest
  @EnumSource
  void noWriteOfAnEarlierReleaseWorksEvenIfItIsAlreadyPrepared(Databases kind) throws Exception {
    String url = new Dump(Dump.SECOND, kind).restore();
    List<String> writes =
        Dump.resource("earlier-writes.sql")
            .lines()
            .filter(line -> !line.isEmpty() && !line.startsWith("--"))
            .toList();
    assertThat(writes).isNotEmpty();
    try (Shop shop = new Shop("SECKILL_DATABASE_URL=" + url);
        Connection earlier = SqlServer.connect(url);
        Statement sql = earlier.createStatement()) {
      for (int n = 0; n < writes.size(); n++) {
        String write = writes.get(n);
        sql.execute(
            "PREPARE s"
                + n
                + (kind == Databases.MYSQL ? " FROM \"" + write + "\"" : " AS " + write));
        sql.execute("EXECUTE s" + n);
      }

      migrate(shop, url);

      for (int n = 0; n < writes.size(); n++) {
        String execute = "EXECUTE s" + n;
        assertThatThrownBy(() -> sql.execute(execute), "%s", writes.get(n))
            .isInstanceOfSatisfying(
                SQLException.class,
                cause -> assertThat(cause.getSQLState()).isIn(NO_SUCH_COLUMN_OR_TABLE));
      }
    }
  }

  /** An earlier gateway needs no database to file a pending claim on a shelf. */
  @ParameterizedTest
  @EnumSource
  void noTicketFromAnEarlierReleasesShelfIsCommitted(Databases kind) throws Exception {
    String url = new Dump(Dump.SECOND, kind).restore();
    try (Shop shop = new Shop("SECKILL_DATABASE_URL=" + url)) {
      shop.sql("UPDATE stocks SET direct_epoch = 0 WHERE coupon_id = 'sale'");
      long shelf =
          Long.parseLong(shop.sql("SELECT epoch FROM stocks WHERE coupon_id = 'sale'").get(0));
      TicketBatch pending =
          new TicketBatch(
              "sale", shelf, List.of(Ticket.mint("late-comer", "", 1)), Clearance.OF_PENDING);

      open(shop, url).compose(ledger -> ledger.settle(pending).eventually(ledger::close)).await();

      assertThat(shop.sql("SELECT status FROM claims WHERE buyer_id = 'late-comer'")).isEmpty();
    }
  }

  /** The two releases could sell side by side, so a coupon may have rows of both. */
  @ParameterizedTest
  @EnumSource
  void rowsOfTheFirstReleaseAreConvertedAmongThoseOfTheSecond(Databases kind) throws Exception {
    String url = new Dump(Dump.SECOND, kind).restore();
    try (Shop shop = new Shop("SECKILL_DATABASE_URL=" + url)) {
      String expiry = "SELECT expired_at FROM claims WHERE status = 'expired'";
      List<String> expiredAt = shop.sql(expiry);
      shop.sql("UPDATE claims SET expired_at = NULL");
      shop.sql("UPDATE claims SET number = NULL WHERE coupon_id = 'sale' AND number IN (2, 5)");
      shop.sql("DELETE FROM releases");
      shop.sql("INSERT INTO releases (claim_id) SELECT id FROM claims WHERE status = 'expired'");

      migrate(shop, url);

      assertThat(shop.sql("SELECT number FROM claims WHERE coupon_id = 'sale' ORDER BY number"))
          .containsExactly("1", "2", "3", "4", "5", "6", "7", "8");
      assertThat(shop.sql(expiry)).isNotEmpty().isEqualTo(expiredAt);
      assertThat(shop.sql("SELECT coupon_id FROM releases")).containsExactly("held");
    }
  }

  private static void migrate(Shop shop, String url) {
    open(shop, url).compose(Ledger::close).await();
  }

  /** It opens the ledger alone, so no background job changes a row. */
  private static Future<Ledger> open(Shop shop, String url) {
    DatabaseSettings settings = new DatabaseSettings(new Secret(url), null, 1);
    return Ledger.open(
        shop.vertx(), settings, new EventAppender.Readers(true, false), new SimpleMeterRegistry());
  }
}
