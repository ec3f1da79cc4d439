/** What both ports share: problem answers and bounded bodies. Calls {@code coupon}. */
@NullMarked
package io.seckill.http;

import org.jspecify.annotations.NullMarked;
