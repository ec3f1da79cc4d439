package io.seckill.client;

/** A successful answer: the fields that the client knows, and the whole JSON as it came. */
public record Answer<T>(int status, T value, String json) {}
