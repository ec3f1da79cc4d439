/**
 * The two ports up to their routes: connections, deadlines, clients' addresses, CORS and shedding.
 */
@NullMarked
package io.seckill.edge.port;

import org.jspecify.annotations.NullMarked;
