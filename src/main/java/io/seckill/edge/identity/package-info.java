/** Who the buyer is: a proxy's header, or a signed token and the keys that check it. */
@NullMarked
package io.seckill.edge.identity;

import org.jspecify.annotations.NullMarked;
