package io.seckill.stock;

/** A shelf that was ready and agreed with the ledger a moment ago. */
public record Loaded(long epoch, int shards) {}
