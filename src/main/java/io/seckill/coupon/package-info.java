/** The words of a sale as records, and their rules. No I/O; every package may use it. */
@NullMarked
package io.seckill.coupon;

import org.jspecify.annotations.NullMarked;
