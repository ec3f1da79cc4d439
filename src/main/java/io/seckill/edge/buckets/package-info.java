/** Token buckets, kept in memory and shared through Redis. */
@NullMarked
package io.seckill.edge.buckets;

import org.jspecify.annotations.NullMarked;
