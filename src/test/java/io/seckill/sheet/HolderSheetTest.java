package io.seckill.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.coupon.Holder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HolderSheetTest {
  @ParameterizedTest
  @ValueSource(strings = {",", ";", "\t", "|"})
  void emptyColumnsNeverBecomePartOfABuyersId(String separator) {
    for (String layout :
        new String[] {
          "Holders,,\n用户ID,,\nann,,\nbo,,\n", ",buyerId\n,ann\n,bo", "buyerId,#\nann,1\nbo,2"
        }) {
      byte[] file = layout.replace(",", separator).getBytes(UTF_8);
      assertThat(HolderSheet.read(file, SheetOptions.parse(name -> null), 10))
          .extracting(Holder::buyerId)
          .containsExactly("ann", "bo");
    }
  }
}
