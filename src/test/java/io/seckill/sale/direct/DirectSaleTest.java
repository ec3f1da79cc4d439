package io.seckill.sale.direct;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.seckill.testing.Instance;
import io.seckill.testing.Shop;
import org.junit.jupiter.api.Test;

class DirectSaleTest {
  /**
   * Each retry waits for the one before it, and so is a batch of its own. A busy machine only makes
   * them rarer, so the bound needs no margin for that.
   */
  @Test
  void retriesRightAfterTheLastWinAreSpacedAfterAFewBatches() {
    try (Shop shop = new Shop("SECKILL_HTTP_LOOPS=1")) {
      Instance gateway = shop.start();
      String coupon = gateway.coupon(50, "\"reclaim\": false");
      for (int n = 0; n < 50; n++) {
        assertThat(gateway.claim(coupon, "b" + n).status()).isEqualTo(201);
      }

      Stopwatch time = Stopwatch.createStarted();
      for (int n = 0; n < 25; n++) {
        assertThat(gateway.claim(coupon, "b" + n).status()).isEqualTo(200);
      }

      assertThat(time.elapsed().toMillis()).as("20 pauses of 50 ms").isGreaterThan(950);
    }
  }
}
