package io.seckill.platform.async;

import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.testing.Log;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import org.junit.jupiter.api.Test;

class UnhandledTest {
  @Test
  void aResultForALoopThatHasEndedIsNoErrorButOtherExceptionsAre() {
    Vertx ended = Vertx.vertx();
    Context gone = ended.getOrCreateContext();
    ended.close().await();
    Vertx closing = Vertx.vertx();
    Context loop = closing.getOrCreateContext();
    Promise<Void> done = Promise.promise();

    try (Log log = new Log(Unhandled.class)) {
      Unhandled.expectEndedLoops(closing);
      loop.runOnContext(turn -> gone.runOnContext(never -> {}));
      loop.runOnContext(
          turn -> {
            throw new IllegalStateException("a fault");
          });
      loop.runOnContext(turn -> done.complete());
      done.future().await();

      assertThat(log.lines())
          .containsExactly("An exception was not handled, as the instance closes");
    } finally {
      closing.close().await();
    }
  }
}
