/**
 * Keeps shelf and ledger in step: settles, releases, loads, and watches for drift. Whatever went
 * wrong in Redis, the one repair is to load the shelf again. Calls {@code ledger}, {@code shelf}
 * and the locks of {@code redis}.
 */
@NullMarked
package io.seckill.stock;

import org.jspecify.annotations.NullMarked;
