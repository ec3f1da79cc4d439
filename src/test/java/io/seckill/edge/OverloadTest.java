package io.seckill.edge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.seckill.edge.Caller.Answer;
import io.seckill.edge.Refusals.Reason;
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
    try (Door door = new Door("HTTP_MAX_IN_FLIGHT=2", "LIMITS_ENABLED=false");
        Caller first = new Caller(door.port).send("POST /hold");
        Caller second = new Caller(door.port)) {
      await(() -> door.held.size() == 1);
      assertThat(Caller.once(door.port, "GET /sale", ANN).status()).isEqualTo(503);
      assertThat(door.claim(ANN).status()).isEqualTo(200);

      second.send("POST /hold");
      await(() -> door.held.size() == 2);
      Set<Integer> waits = new HashSet<>();
      for (int click = 0; click < 40; click++) {
        Answer shed = door.claim(ANN);
        assertThat(shed.field("code")).isEqualTo("busy");
        waits.add(shed.retryAfter());
      }
      assertThat(waits).hasSizeGreaterThan(1);
      assertThat(door.refused("in_flight")).isEqualTo(41);

      door.release();
      assertThat(first.answer().status()).isEqualTo(200);
      assertThat(second.answer().status()).isEqualTo(200);
      assertThat(Caller.once(door.port, "GET /sale", ANN).status()).isEqualTo(200);
    }
  }

  @Test
  void aCallerWhoHangsUpFreesExactlyTheirOwnPlace() throws IOException {
    try (Door door = new Door("HTTP_MAX_IN_FLIGHT=2", "LIMITS_ENABLED=false")) {
      try (Caller gone = new Caller(door.port)) {
        gone.send("POST /hold");
        await(() -> door.held.size() == 1);
      }
      await(() -> Caller.once(door.port, "GET /sale", ANN).status() == 200);
      door.release();
      await(door.held::isEmpty);

      try (Caller waiting = new Caller(door.port)) {
        waiting.send("POST /hold");
        await(() -> door.held.size() == 1);
        assertThat(Caller.once(door.port, "GET /sale", ANN).status()).isEqualTo(503);
      }
    }
  }

  @Test
  void onePauseShedsNothingAndALastingDelayShedsReadsFirst() {
    Shedder shedder = new Shedder(Door.load("HTTP_MAX_LOOP_DELAY=1s").http());

    shedder.probed(Duration.ofSeconds(5).toNanos());
    assertThat(shedder.enter(false)).isNull();

    shedder.probed(Duration.ofMillis(600).toNanos());
    shedder.probed(Duration.ofMillis(700).toNanos());
    assertThat(shedder.enter(false)).isEqualTo(Reason.LOOP_DELAY);
    assertThat(shedder.enter(true)).isNull();
  }

  @Test
  void aLoopThatStaysLateShedsUntilItCatchesUp() {
    try (Door door = new Door("HTTP_MAX_LOOP_DELAY=10ms", "LIMITS_ENABLED=false")) {
      long[] hog = new long[1];
      door.loop.runOnContext(
          turn ->
              hog[0] =
                  door.vertx.setPeriodic(
                      1, timer -> Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(130))));
      await(() -> door.claim(ANN).status() == 503);
      assertThat(door.refused("loop_delay")).isPositive();

      door.loop.runOnContext(turn -> door.vertx.cancelTimer(hog[0]));
      await(() -> door.claim(ANN).status() == 200);
    }
  }

  @Test
  void aConnectionPastTheLimitIsToldSoAndClosed() throws IOException {
    assertOneSeat("HTTP_MAX_CONNECTIONS=1");
    assertOneSeat("HTTP_MAX_CONNECTIONS_PER_ADDRESS=1", "TRUSTED_PROXIES=none");
  }

  @Test
  void aTrustedProxyIsNotHeldToOneAddressesConnections() throws IOException {
    try (Door door = new Door("HTTP_MAX_CONNECTIONS_PER_ADDRESS=1");
        Caller first = new Caller(door.port)) {
      assertThat(first.ask("POST /sale", ANN).status()).isEqualTo(200);
      assertThat(door.claim(ANN).status()).isEqualTo(200);
    }
  }

  @Test
  void oversizedAndMalformedRequestsGetAProblemThatNamesTheCause() throws IOException {
    try (Door door = new Door();
        Caller garbled = new Caller(door.port)) {
      assertThat(door.claim(ANN, "Cookie: " + "x".repeat(12_000)).status()).isEqualTo(200);
      Answer cookies = door.claim(ANN, "Cookie: " + "x".repeat(17_000));
      Answer path = Caller.once(door.port, "GET /" + "x".repeat(5000));

      assertThat(cookies.field("detail")).endsWith("the headers 16384");
      assertThat(path.field("code")).isEqualTo("too_large");
      assertThat(garbled.write("hello\r\n\r\n").answer().status()).isEqualTo(400);
      assertThat(garbled.isClosedNext()).isTrue();
    }
  }

  @Test
  void silentDrippingAndIdleClientsAreCutButOneThatWaitsForItsAnswerIsNot() throws IOException {
    try (Door door = new Door("HTTP_REQUEST_TIMEOUT=1s", "HTTP_IDLE_TIMEOUT=1s");
        Caller patient = new Caller(door.port).send("POST /hold");
        Caller silent = new Caller(door.port);
        Caller idle = new Caller(door.port).send("POST /sale", ANN);
        Caller headers = new Caller(door.port).write("POST /sale HTTP/1.1\r\nSlow: ");
        Caller body = new Caller(door.port).send("POST /hold", "Content-Length: 1000")) {
      assertThat(idle.answer().status()).isEqualTo(200);

      await(() -> dripFails(headers) & dripFails(body));

      assertThat(silent.isClosedNext()).isTrue();
      assertThat(idle.isClosedNext()).isTrue();
      assertThat(door.refused("timeout")).isEqualTo(3);
      door.release();
      assertThat(patient.answer().body()).isEqualTo("released");
    }
  }

  @Test
  void aClientThatAsksAndNeverReadsGetsFewAnswersAndIsCut() throws IOException {
    try (Door door = new Door("HTTP_IDLE_TIMEOUT=500ms");
        Caller deaf = new Caller(door.port)) {
      deaf.write("GET /big HTTP/1.1\r\nHost: a\r\n\r\n".repeat(1000));

      await(() -> door.bigAnswers.get() > 0 && door.connections() == 0);
      assertThat(door.bigAnswers.get()).isLessThan(500);
    }
  }

  @Test
  void aDrainFinishesWhatIsInFlightAndTakesNoMore() throws IOException {
    try (Door door = new Door("HTTP_DRAIN_DELAY=0s", "HTTP_DRAIN_TIMEOUT=60s");
        Caller waiting = new Caller(door.port).send("POST /hold");
        Caller idle = new Caller(door.port)) {
      await(() -> door.held.size() == 1 && door.connections() == 2);

      Future<Void> drained = door.edge.drain();

      assertThat(idle.isClosedNext()).isTrue();
      assertThat(drained.isComplete()).isFalse();
      door.release();
      assertThat(waiting.answer().body()).isEqualTo("released");
      await(drained::succeeded);
      assertThatThrownBy(() -> door.claim(ANN)).hasCauseInstanceOf(IOException.class);
    }
  }

  @Test
  void duringTheDrainDelayAnswersSendTheirClientsElsewhere() {
    try (Door door = new Door("HTTP_DRAIN_DELAY=60s")) {
      door.edge.drain();

      Answer answer = door.claim(ANN);

      assertThat(answer.status()).isEqualTo(200);
      assertThat(answer.headers().get("connection")).isEqualTo("close");
    }
  }

  private static void assertOneSeat(String... settings) throws IOException {
    try (Door door = new Door(settings)) {
      try (Caller first = new Caller(door.port)) {
        assertThat(first.ask("POST /sale", ANN).status()).isEqualTo(200);
        try (Caller second = new Caller(door.port)) {
          Answer refused = second.ask("POST /sale", ANN);
          assertThat(refused.field("detail")).isEqualTo("too many connections are open");
          assertThat(refused.retryAfter()).isPositive();
          assertThat(second.isClosedNext()).isTrue();
        }
      }
      await(() -> door.connections() == 0);
      assertThat(door.claim(ANN).status()).isEqualTo(200);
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
