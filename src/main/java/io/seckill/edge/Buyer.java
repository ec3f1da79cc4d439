package io.seckill.edge;

/** A caller whose identity has been checked. A tier that no limit names counts as the default. */
public record Buyer(String id, String tier) {
  static final String DEFAULT_TIER = "default";
}
