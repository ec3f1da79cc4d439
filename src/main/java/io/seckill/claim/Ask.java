package io.seckill.claim;

/**
 * A buyer's request for units.
 *
 * @param key the idempotency key; empty if there is none
 * @param respondAsync whether a first win is answered before the ledger has decided
 */
public record Ask(
    String couponId, String buyerId, String key, int quantity, boolean respondAsync) {}
