/** Batching, sharing and repeating of asynchronous work. It knows nothing of sales. */
@NullMarked
package io.seckill.flow;

import org.jspecify.annotations.NullMarked;
