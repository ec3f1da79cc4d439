/**
 * Builds a tree of settings records from a YAML file and the environment, and sets up logging. Each
 * package declares its own record; this one calls none of them.
 */
@NullMarked
package io.seckill.settings;

import org.jspecify.annotations.NullMarked;
