package io.seckill.edge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seckill.edge.Caller.Answer;
import org.junit.jupiter.api.Test;

class CorsTest {
  private static final String ALLOW = "access-control-allow-origin";
  private static final String SHOP = "Origin: https://shop.example";

  @Test
  void aListedOriginMayClaimAndCanReadARefusal() {
    try (Door door = new Door("CORS_ORIGINS=https://Shop.example:443/, http://localhost:3000")) {
      Answer preflight =
          Caller.once(door.port, "OPTIONS /sale", SHOP, "Access-Control-Request-Method: POST");
      Answer refusal = door.claim(SHOP);

      assertThat(preflight.status()).isEqualTo(204);
      assertThat(preflight.headers().get(ALLOW)).isEqualTo("https://shop.example");
      assertThat(preflight.headers().get("access-control-allow-headers"))
          .contains("Authorization", "Idempotency-Key", "Prefer");
      assertThat(refusal.status()).isEqualTo(401);
      assertThat(refusal.headers().get(ALLOW)).isEqualTo("https://shop.example");
      assertThat(refusal.headers().get("access-control-expose-headers")).contains("Retry-After");
    }
  }

  @Test
  void noOtherOriginIsAllowedAndACacheIsToldToKeepThemApart() {
    try (Door door = new Door("CORS_ORIGINS=https://shop.example")) {
      assertThat(door.claim(SHOP + ".other.example").headers().get(ALLOW)).isNull();
      assertThat(door.claim("Origin: null").headers().get(ALLOW)).isNull();
      assertThat(door.claim().headers().get("vary")).isEqualToIgnoringCase("origin");
    }
  }

  @Test
  void aStarAllowsEveryOriginButNotItsCookies() {
    try (Door door = new Door("CORS_ORIGINS=*")) {
      Answer answer = door.claim(SHOP);

      assertThat(answer.headers().get(ALLOW)).isEqualTo("*");
      assertThat(answer.headers().get("access-control-allow-credentials")).isNull();
    }
  }

  @Test
  void anOriginThatNoBrowserWouldSendIsNamed() {
    assertThatThrownBy(() -> Door.load("CORS_ORIGINS=https://shop.example/sale"))
        .hasMessageStartingWith("cors.origins (SECKILL_CORS_ORIGINS) must each be");
  }
}
