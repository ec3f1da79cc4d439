package io.seckill.edge.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.seckill.edge.Caller;
import io.seckill.edge.Caller.Answer;
import io.seckill.edge.EdgeServer;
import io.seckill.edge.port.Refusals.Reason;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class OverloadTest {
  private static final String ANN = "X-User-Id: ann";

  @Test
  void pastTheBoundOnWorkReadsAreShedBeforeClaims() throws IOException {
    try (EdgeServer server = new EdgeServer("HTTP_MAX_IN_FLIGHT=2", "LIMITS_ENABLED=false");
        Caller first = new Caller(server.port).send("POST /hold");
        Caller second = new Caller(server.port)) {
      await(() -> server.held.size() == 1);
      assertThat(Caller.once(server.port, "GET /sale", ANN).status()).isEqualTo(503);
      assertThat(server.claim(ANN).status()).isEqualTo(200);

      second.send("POST /hold");
      await(() -> server.held.size() == 2);
      Set<Integer> waits = new HashSet<>();
      for (int click = 0; click < 40; click++) {
        Answer shed = server.claim(ANN);
        assertThat(shed.field("code")).isEqualTo("busy");
        waits.add(shed.retryAfter());
      }
      assertThat(waits).hasSizeGreaterThan(1);
      assertThat(server.refused("in_flight")).isEqualTo(41);

      server.release();
      assertThat(first.answer().status()).isEqualTo(200);
      assertThat(second.answer().status()).isEqualTo(200);
      assertThat(Caller.once(server.port, "GET /sale", ANN).status()).isEqualTo(200);
    }
  }

  @Test
  void aCallerWhoHangsUpFreesExactlyTheirOwnPlace() throws IOException {
    try (EdgeServer server = new EdgeServer("HTTP_MAX_IN_FLIGHT=2", "LIMITS_ENABLED=false")) {
      try (Caller gone = new Caller(server.port)) {
        gone.send("POST /hold");
        await(() -> server.held.size() == 1);
      }
      await(() -> Caller.once(server.port, "GET /sale", ANN).status() == 200);
      server.release();
      await(server.held::isEmpty);

      try (Caller waiting = new Caller(server.port)) {
        waiting.send("POST /hold");
        await(() -> server.held.size() == 1);
        assertThat(Caller.once(server.port, "GET /sale", ANN).status()).isEqualTo(503);
      }
    }
  }

  @Test
  void onePauseShedsNothingAndALastingDelayShedsReadsFirst() {
    Shedder shedder = new Shedder(EdgeServer.load("HTTP_MAX_LOOP_DELAY=1s").http());

    shedder.probed(Duration.ofSeconds(5).toNanos());
    assertThat(shedder.enter(false)).isNull();

    shedder.probed(Duration.ofMillis(600).toNanos());
    shedder.probed(Duration.ofMillis(700).toNanos());
    assertThat(shedder.enter(false)).isEqualTo(Reason.LOOP_DELAY);
    assertThat(shedder.enter(true)).isNull();
  }

  @Test
  void aLoopThatStaysLateShedsUntilItCatchesUp() {
    try (EdgeServer server = new EdgeServer("HTTP_MAX_LOOP_DELAY=10ms", "LIMITS_ENABLED=false")) {
      long[] hog = new long[1];
      server.loop.runOnContext(
          turn ->
              hog[0] =
                  server.vertx.setPeriodic(
                      1, timer -> Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(130))));
      await(() -> server.claim(ANN).status() == 503);
      assertThat(server.refused("loop_delay")).isPositive();

      server.loop.runOnContext(turn -> server.vertx.cancelTimer(hog[0]));
      await(() -> server.claim(ANN).status() == 200);
    }
  }

  @Test
  void aConnectionPastTheLimitIsToldSoAndClosed() throws IOException {
    assertOneSeat("HTTP_MAX_CONNECTIONS=1");
    assertOneSeat("HTTP_MAX_CONNECTIONS_PER_ADDRESS=1", "TRUSTED_PROXIES=none");
  }

  @Test
  void aTrustedProxyIsNotHeldToOneAddressesConnections() throws IOException {
    try (EdgeServer server = new EdgeServer("HTTP_MAX_CONNECTIONS_PER_ADDRESS=1");
        Caller first = new Caller(server.port)) {
      assertThat(first.ask("POST /sale", ANN).status()).isEqualTo(200);
      assertThat(server.claim(ANN).status()).isEqualTo(200);
    }
  }

  @Test
  void oversizedAndMalformedRequestsGetAProblemThatNamesTheCause() throws IOException {
    try (EdgeServer server = new EdgeServer();
        Caller garbled = new Caller(server.port)) {
      assertThat(server.claim(ANN, "Cookie: " + "x".repeat(12_000)).status()).isEqualTo(200);
      Answer cookies = server.claim(ANN, "Cookie: " + "x".repeat(17_000));
      Answer path = Caller.once(server.port, "GET /" + "x".repeat(5000));

      assertThat(cookies.field("detail")).endsWith("the headers 16384");
      assertThat(path.field("code")).isEqualTo("too_large");
      assertThat(garbled.write("hello\r\n\r\n").answer().status()).isEqualTo(400);
      assertThat(garbled.isClosedNext()).isTrue();
    }
  }

  @Test
  void silentDrippingAndIdleClientsAreCutButOneThatWaitsForItsAnswerIsNot() throws IOException {
    try (EdgeServer server = new EdgeServer("HTTP_REQUEST_TIMEOUT=1s", "HTTP_IDLE_TIMEOUT=1s");
        Caller patient = new Caller(server.port).send("POST /hold");
        Caller silent = new Caller(server.port);
        Caller idle = new Caller(server.port).send("POST /sale", ANN);
        Caller headers = new Caller(server.port).write("POST /sale HTTP/1.1\r\nSlow: ");
        Caller body = new Caller(server.port).send("POST /hold", "Content-Length: 1000")) {
      assertThat(idle.answer().status()).isEqualTo(200);

      await(() -> dripFails(headers) & dripFails(body));

      assertThat(silent.isClosedNext()).isTrue();
      assertThat(idle.isClosedNext()).isTrue();
      assertThat(server.refused("timeout")).isEqualTo(3);
      server.release();
      assertThat(patient.answer().body()).isEqualTo("released");
    }
  }

  @Test
  void aClientThatAsksAndNeverReadsGetsFewAnswersAndIsCut() throws IOException {
    try (EdgeServer server = new EdgeServer("HTTP_IDLE_TIMEOUT=500ms");
        Caller deaf = new Caller(server.port)) {
      deaf.write("GET /big HTTP/1.1\r\nHost: a\r\n\r\n".repeat(1000));

      await(() -> server.bigAnswers.get() > 0 && server.connections() == 0);
      assertThat(server.bigAnswers.get()).isLessThan(500);
    }
  }

  @Test
  void aDrainFinishesWhatIsInFlightAndTakesNoMore() throws IOException {
    try (EdgeServer server = new EdgeServer("HTTP_DRAIN_DELAY=0s", "HTTP_DRAIN_TIMEOUT=60s");
        Caller waiting = new Caller(server.port).send("POST /hold");
        Caller idle = new Caller(server.port)) {
      await(() -> server.held.size() == 1 && server.connections() == 2);

      Future<Void> drained = server.edge.drain();

      assertThat(idle.isClosedNext()).isTrue();
      assertThat(drained.isComplete()).isFalse();
      server.release();
      assertThat(waiting.answer().body()).isEqualTo("released");
      await(drained::succeeded);
      assertThatThrownBy(() -> server.claim(ANN)).hasCauseInstanceOf(IOException.class);
    }
  }

  @Test
  void duringTheDrainDelayAnswersSendTheirClientsElsewhere() {
    try (EdgeServer server = new EdgeServer("HTTP_DRAIN_DELAY=60s")) {
      server.edge.drain();

      Answer answer = server.claim(ANN);

      assertThat(answer.status()).isEqualTo(200);
      assertThat(answer.headers().get("connection")).isEqualTo("close");
    }
  }

  private static void assertOneSeat(String... settings) throws IOException {
    try (EdgeServer server = new EdgeServer(settings)) {
      try (Caller first = new Caller(server.port)) {
        assertThat(first.ask("POST /sale", ANN).status()).isEqualTo(200);
        try (Caller second = new Caller(server.port)) {
          Answer refused = second.ask("POST /sale", ANN);
          assertThat(refused.field("detail")).isEqualTo("too many connections are open");
          assertThat(refused.retryAfter()).isPositive();
          assertThat(second.isClosedNext()).isTrue();
        }
      }
      await(() -> server.connections() == 0);
      assertThat(server.claim(ANN).status()).isEqualTo(200);
    }
  }

  private static boolean dripFails(Caller caller) {
    try {
      caller.write("x");
      return false;
    } catch (IOException cut) {
      return true;
    }
  }

  private static void await(Callable<Boolean> condition) {
    Awaitility.await()
        .pollInterval(Duration.ofMillis(25))
        .atMost(Duration.ofSeconds(20))
        .until(condition);
  }
}
