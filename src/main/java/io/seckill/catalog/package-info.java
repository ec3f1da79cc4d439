/**
 * The read path: which coupons exist, their pages in memory and in Redis, and which are hot. It may
 * call {@code ledger}, {@code shelf}, {@code redis} and {@code events}.
 */
@NullMarked
package io.seckill.catalog;

import org.jspecify.annotations.NullMarked;
