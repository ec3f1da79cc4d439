/**
 * The rehearsal: sends a crowd at a new coupon, and compares what it was told with the ledger. It
 * sees a gateway only through HTTP. Calls {@code client} and {@code coupon}.
 */
@NullMarked
package io.seckill.rush;

import org.jspecify.annotations.NullMarked;
