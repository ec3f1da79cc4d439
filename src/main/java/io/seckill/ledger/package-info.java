/**
 * Everything that knows SQL. The ledger is the truth: safety rests on its transactions alone.
 *
 * <p>Every write locks its coupons' rows in {@code stocks} first, in id order, at READ COMMITTED.
 * Any thread may call, and hears the result on its own context. Calls no other feature.
 */
@NullMarked
package io.seckill.ledger;

import org.jspecify.annotations.NullMarked;
