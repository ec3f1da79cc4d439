/**
 * A blocking client of the management port, for commands. Calls {@code coupon} and {@code sheet}.
 */
@NullMarked
package io.seckill.client;

import org.jspecify.annotations.NullMarked;
