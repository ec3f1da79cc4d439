package io.seckill.coupon;

import java.time.Instant;

/** One sale as the ledger holds it. {@code version} starts at 1 and grows with each edit. */
public record Coupon(
    String id, long version, Terms terms, Tally tally, Instant createdAt, Instant updatedAt) {}
