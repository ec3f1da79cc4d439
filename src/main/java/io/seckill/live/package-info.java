/**
 * The last minutes of each sale, second by second and summed over all instances: answers by
 * outcome, and the stock left. It serves the console's charts, and nothing depends on it: counts
 * that Redis does not take are dropped. Calls {@code redis} and {@code shelf}.
 */
@NullMarked
package io.seckill.live;

import org.jspecify.annotations.NullMarked;
