/** A blocking client of the management port, for commands. Calls {@code coupon}. */
@NullMarked
package io.seckill.client;

import org.jspecify.annotations.NullMarked;
