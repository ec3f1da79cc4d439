package io.seckill.client;

/** How far one coupon is preheated. */
public record Warmth(String couponId, String state) {}
