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
  void retriesAreSpacedSoonAfterTheLastWin() {
    try (Shop shop = new Shop("SECKILL_HTTP_LOOPS=1")) {
      Instance gateway = shop.start();
      String coupon = gateway.coupon(50, "\"reclaim\": false");
      for (int n = 0; n < 50; n++) {
        assertThat(gateway.claim(coupon, "b" + n).status()).isEqualTo(201);
      }

      Stopwatch sinceLastWin = Stopwatch.createStarted();
      int lateBatches = 0;
      for (long millis = 0; millis < 250; millis = sinceLastWin.elapsed().toMillis()) {
        assertThat(gateway.claim(coupon, "b0").status()).isEqualTo(200);
        lateBatches += millis < 100 ? 0 : 1;
      }

      assertThat(lateBatches).as("batches from 100 to 250 ms after the last win").isLessThan(8);
    }
  }
}
