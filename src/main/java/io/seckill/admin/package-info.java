/**
 * The routes of the management port. They translate, and decide nothing. Calls {@code edge} for
 * tokens, and the features that the routes open onto.
 */
@NullMarked
package io.seckill.admin;

import org.jspecify.annotations.NullMarked;
