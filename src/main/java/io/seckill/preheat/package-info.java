/**
 * What to warm, when, and on which instance. It may call {@code stock}, {@code catalog}, {@code
 * ledger} and {@code redis}.
 */
@NullMarked
package io.seckill.preheat;

import org.jspecify.annotations.NullMarked;
