/**
 * The commands that talk to a running gateway. Calls {@code client}, {@code rush}, and {@code edge}
 * to sign tokens.
 */
@NullMarked
package io.seckill.command;

import org.jspecify.annotations.NullMarked;
