/**
 * Everything that knows how stock lies in Redis. The layout is at the top of {@code shelf.lua}.
 * Nothing here repairs a shelf: a wrong one is loaded again. Calls {@code redis}.
 */
@NullMarked
package io.seckill.shelf;

import org.jspecify.annotations.NullMarked;
