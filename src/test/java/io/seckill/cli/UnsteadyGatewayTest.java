package io.seckill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.cli.claims.ClaimsExportCommand;
import io.seckill.cli.ops.RushCommand;
import io.seckill.model.claim.Claim;
import io.seckill.model.claim.Status;
import io.seckill.model.coupon.Decider;
import io.seckill.ops.rehearsal.Rehearsals;
import io.seckill.platform.http.Bodies;
import io.seckill.platform.http.Problems;
import io.seckill.platform.problem.ErrorCode;
import io.seckill.sale.repair.Audit;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.junit5.VertxExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Commands against a stand-in that misbehaves as a real gateway cannot be made to on demand. */
@ExtendWith(VertxExtension.class)
class UnsteadyGatewayTest {
  private static final int BUYERS = 10;

  private final Map<String, Claim> ledger = new HashMap<>();
  private final Map<String, Integer> attempts = new HashMap<>();
  private volatile Consumer<HttpServerRequest> claiming;
  private String url;

  @BeforeEach
  void listen(Vertx vertx) {
    url =
        "http://127.0.0.1:"
            + vertx
                .createHttpServer()
                .requestHandler(this::route)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
  }

  @Test
  void aLongImportShowsProgressAndOutlastsTheTimeout(Vertx vertx, @TempDir Path folder)
      throws IOException {
    claiming =
        request ->
            request
                .body()
                .compose(body -> vertx.timer(3200))
                .onComplete(
                    worked -> Bodies.send(request, 200, Map.of("imported", 9, "unchanged", 0)));
    Path file = Files.writeString(folder.resolve("holders.csv"), "buyer-1\n".repeat(128_000));
    Ran ran = run("claims", "import", "c", "" + file, "--timeout=1");
    assertThat(ran.out()).as(ran.toString()).startsWith("9 imported");
    assertThat(ran.err()).containsPattern("(Sending|Applying) 1,000 KiB");
  }

  @Test
  void rushRetriesEveryAnswerThatIsNotFinal() {
    claiming =
        request -> {
          request.response().putHeader("retry-after", "0");
          switch (attempts.merge(request.getHeader("x-user-id"), 1, Integer::sum)) {
            case 1 -> Problems.send(request, ErrorCode.RATE_LIMITED);
            case 2 -> Problems.send(request, ErrorCode.BUSY);
            case 3 -> Bodies.send(request, 202, claim(request));
            case 4 -> request.connection().close();
            default -> Bodies.send(request, 200, commit(claim(request)));
          }
        };
    Ran ran = rush("--json");
    assertThat(ran.exit()).as(ran.toString()).isZero();
    assertThat(ran.json().get("answers"))
        .hasToString(
            """
            {"200 repeat":10,"202 pending":10,"429 rate_limited":10,"503 busy":10,"no answer":10}""");
  }

  @Test
  void rushFailsWhenAWinIsNotInTheLedger() {
    claiming =
        request -> {
          Claim claim = claim(request);
          Bodies.send(request, 201, claim.buyerId().endsWith("-7") ? claim : commit(claim));
        };
    Ran ran = rush();
    assertThat(ran.exit()).isEqualTo(1);
    assertThat(ran.out())
        .containsPattern("FAILED .* the ledger lacks \\(1\\): rush-.*-7")
        .doesNotContain("PASSED");
  }

  @Test
  void rushStopsWhenNothingIsServed() {
    claiming =
        request -> {
          request.response().putHeader("retry-after", "2");
          Problems.send(request, ErrorCode.BUSY);
        };
    Ran ran = rush("--json", "--patience=1", "--buyers=1000000");
    assertThat(ran.exit()).isEqualTo(1);
    assertThat(ran.json().at("/differences/0/kind").asText()).isEqualTo("unanswered");
    assertThat(ran.json().at("/differences/0/count").asInt()).isEqualTo(1_000_000);
    assertThat(ran.json().get("requests").asInt()).isLessThan(1000);
  }

  @Test
  void anExportThatBreaksOffLeavesTheOldFile(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("claims.csv"), "old");
    Ran ran =
        Ran.of(
            new CommandLine(new ClaimsExportCommand()), "c", "-o", "" + file, "--admin-url", url);
    assertThat(ran.exit()).isEqualTo(3);
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("claims.csv");
  }

  private Ran rush(String... more) {
    List<String> args =
        new ArrayList<>(
            List.of("--url", url, "--admin-url", url, "--stock=10", "--buyers=" + BUYERS));
    args.addAll(List.of(more));
    return Ran.of(
        new CommandLine(new RushCommand(Map.of())).setOverwrittenOptionsAllowed(true),
        args.toArray(String[]::new));
  }

  private Ran run(String... args) {
    List<String> all = new ArrayList<>(List.of(args));
    all.addAll(List.of("--admin-url", url));
    return Ran.of(Main.commandLine(), all.toArray(String[]::new));
  }

  private void route(HttpServerRequest request) {
    if (request.path().startsWith("/admin/v1/rehearsals")) {
      Bodies.send(request, 200, new Rehearsals.Rehearsal("rush-1", "key", Instant.EPOCH));
    } else if (request.method() == HttpMethod.POST) {
      claiming.accept(request);

    } else if ("text/csv".equals(request.getHeader("accept"))) {
      request
          .response()
          .setChunked(true)
          .write("id\r\n")
          .onComplete(sent -> request.connection().close());
    } else if (request.path().endsWith("/audit")) {
      Bodies.send(
          request,
          200,
          new Audit(
              BUYERS, ledger.size(), 0, BUYERS - ledger.size(), true, 1, List.of(), Decider.SHELF));
    } else {
      Bodies.send(request, 200, Map.of("claims", ledger.values()));
    }
  }

  private Claim commit(Claim claim) {
    ledger.put(claim.buyerId(), claim);
    return claim;
  }

  private static Claim claim(HttpServerRequest request) {
    String buyerId = request.getHeader("x-user-id");
    return new Claim(
        UUID.randomUUID(),
        "c",
        buyerId,
        1,
        Status.CONFIRMED,
        Instant.EPOCH,
        1,
        1,
        null,
        null,
        null);
  }
}
