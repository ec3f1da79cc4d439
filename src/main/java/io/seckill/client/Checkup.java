package io.seckill.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of the pre-sale check. */
public record Checkup(boolean ok, List<Finding> checks) {
  public record Finding(String name, String status, String detail, @Nullable String advice) {}
}
