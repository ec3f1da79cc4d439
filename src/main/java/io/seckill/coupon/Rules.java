package io.seckill.coupon;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The terms that a shelf sells by. A change to any of them raises the epoch.
 *
 * @param shards null leaves the count to the gateway
 */
public record Rules(
    int totalStock,
    int perBuyerLimit,
    @Nullable Instant startsAt,
    @Nullable Instant closesAt,
    boolean paused,
    @Nullable Integer shards) {}
