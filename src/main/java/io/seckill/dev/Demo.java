package io.seckill.dev;

import io.seckill.settings.Secret;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** Puts the coupon {@code demo} on sale through the management port, as an operator would. */
final class Demo {
  private static final int TIMEOUT_MILLIS = 30_000;

  private Demo() {}

  /** Leaves a coupon from an earlier run as it is. */
  static void ensure(String adminUrl, Secret token) {
    URI coupon = URI.create(adminUrl + "/admin/v1/coupons/demo");
    try {
      int status = call(coupon, token, "GET", "");
      if (status == 404) {
        status = call(coupon, token, "PUT", Disk.resource("demo.json"));
      }
      if (status / 100 != 2) {
        throw new CannotStart("the gateway answered " + status + " about the coupon demo");
      }
    } catch (IOException e) {
      throw new CannotStart("cannot create the coupon demo: " + e.getMessage(), e);
    }
  }

  private static int call(URI uri, Secret token, String method, String body) throws IOException {
    HttpURLConnection call = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
    call.setReadTimeout(TIMEOUT_MILLIS);
    call.setRequestMethod(method);
    call.setRequestProperty("Authorization", "Bearer " + token.reveal());
    if (!body.isEmpty()) {
      call.setRequestProperty("Content-Type", "application/json");
      call.setDoOutput(true);
      try (OutputStream out = call.getOutputStream()) {
        out.write(body.getBytes(StandardCharsets.UTF_8));
      }
    }
    int status = call.getResponseCode();
    call.disconnect();
    return status;
  }
}
