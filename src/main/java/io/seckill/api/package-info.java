/**
 * The public routes. They translate, and decide nothing. Calls {@code edge}, {@code claim} and
 * {@code catalog}.
 */
@NullMarked
package io.seckill.api;

import org.jspecify.annotations.NullMarked;
