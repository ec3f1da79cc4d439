/**
 * Real servers as child processes on loopback, for {@code seckill dev}, the drills and the tests.
 * It needs neither Docker nor root. It may call {@code cli}; the distribution leaves it out.
 * Everything here blocks, so none of it may run on an event loop.
 */
@NullMarked
package io.seckill.dev;

import org.jspecify.annotations.NullMarked;
