package io.seckill.platform.async;

import io.vertx.core.Vertx;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the exceptions that no handler has caught. */
public final class Unhandled {
  private static final Logger LOG = LoggerFactory.getLogger(Unhandled.class);

  private Unhandled() {}

  /**
   * Call it just before closing {@code vertx}. Its event loops end one after another, so a result
   * may be handed to a loop that is gone. Nobody waits for that result, and so it is no error.
   */
  public static void expectEndedLoops(Vertx vertx) {
    vertx.exceptionHandler(
        cause -> {
          if (cause instanceof RejectedExecutionException) {
            LOG.debug("A result was not delivered, as the instance closes", cause);
          } else {
            LOG.error("An exception was not handled, as the instance closes", cause);
          }
        });
  }
}
