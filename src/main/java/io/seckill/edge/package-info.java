/**
 * What a request meets before a route: the listener and its limits, shedding, CORS, who the caller
 * is, and token buckets. {@link io.seckill.edge.Edge} joins them for the public port. Calls {@code
 * redis}, {@code settings}, {@code http}, {@code flow} and {@code coupon}.
 */
@NullMarked
package io.seckill.edge;

import org.jspecify.annotations.NullMarked;
