package io.seckill.coupon;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Units of one coupon that one buyer holds, as answers and events show them. */
public record Claim(
    UUID id,
    String couponId,
    String buyerId,
    int quantity,
    Status status,
    Instant claimedAt,
    int version,
    long couponVersion,
    @Nullable Instant expiresAt,
    @Nullable String orderId,
    @Nullable Instant redeemedAt) {}
