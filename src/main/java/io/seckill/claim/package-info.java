/**
 * A claim from request to answer, and what happens to it afterwards: gate, batch, settle, repeat,
 * move, expire. Also edits, which must reach the gates. Calls {@code stock}, {@code catalog},
 * {@code ledger} and {@code shelf}.
 */
@NullMarked
package io.seckill.claim;

import org.jspecify.annotations.NullMarked;
