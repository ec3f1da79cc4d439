/**
 * {@code seckill drill}: sales on real servers and gateway processes, with faults injected, judged
 * by what buyers were told, the ledger's tables and the events. It may call {@code dev} and {@code
 * cli}; the distribution leaves it out.
 */
@NullMarked
package io.seckill.drill;

import org.jspecify.annotations.NullMarked;
