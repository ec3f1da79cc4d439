package yardstick;

import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.core.io.Resource;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

/** The usual recipe on Spring MVC, at its lightest: no rate limit, no queue, no database. */
@SpringBootApplication
@RestController
public class SpringRecipe {
  private final StringRedisTemplate redis;
  private final RedisScript<Long> deduct;

  SpringRecipe(StringRedisTemplate redis, @Value("${deduct}") Resource script) {
    this.redis = redis;
    this.deduct = RedisScript.of(script, Long.class);
  }

  @PostMapping(path = "/v1/coupons/{coupon}/claims", produces = "application/json")
  ResponseEntity<String> claim(
      @PathVariable String coupon, @RequestHeader("X-User-Id") String buyer) {
    long outcome =
        redis.execute(deduct, List.of("stock:" + coupon, "order:" + coupon + ":" + buyer));
    return outcome == 1
        ? ResponseEntity.status(201).body("{\"state\":\"granted\"}")
        : ResponseEntity.status(409).body("{\"code\":\"sold_out\"}");
  }

  public static void main(String[] args) {
    SpringApplication.run(SpringRecipe.class, args);
  }
}
