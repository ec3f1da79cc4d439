/** The commands, the settings as a whole, and the wiring. Calls everything but {@code dev}. */
@NullMarked
package io.seckill.cli;

import org.jspecify.annotations.NullMarked;
