/** Kafka, and the relay that empties the outbox into it. Calls {@code ledger}. */
@NullMarked
package io.seckill.events;

import org.jspecify.annotations.NullMarked;
