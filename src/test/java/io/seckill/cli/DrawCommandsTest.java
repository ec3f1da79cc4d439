package io.seckill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.ObjectArrays;
import io.seckill.model.draw.Chain;
import io.seckill.testing.Instance;
import io.seckill.testing.Shop;
import io.seckill.tools.servers.LocalBeacon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("long")
class DrawCommandsTest {
  @TempDir static Path saved;
  private static Shop shop;
  private static Instance gateway;
  private static String url;
  private static Ran watched;

  @BeforeAll
  static void holdADraw() {
    shop = new Shop();
    gateway = shop.start();
    assertThat(
            admin(
                    "coupon put shoes --title=Shoes --stock=5 --per-buyer-limit=2 --draw-at="
                        + Instant.now().plusSeconds(4))
                .exit())
        .isZero();
    url = gateway.url() + "/v1/coupons/shoes";
    shop.crowd(20, 20, n -> gateway.enter("shoes", "b" + n, 1)).await();
    assertThat(verify(url).exit()).isEqualTo(3);
    watched =
        verify(
            url + "/draw",
            "--watch",
            "--save=" + saved,
            "--beacon-key=" + LocalBeacon.CHAIN.publicKey());
  }

  @AfterAll
  static void close() {
    shop.close();
  }

  @Test
  void aWatcherWitnessesTheFreezeAndOthersAreToldWhatIsNotShown() throws IOException {
    assertThat(watched.exit()).as(watched.toString()).isZero();
    assertThat(watched.out())
        .contains("the shop could not steer", "20 entries drew for 5 units", "PASSED");
    assertThat(verify(url).out())
        .contains("PASSED", "not drand's quicknet")
        .doesNotContain("the shop could not steer");
    assertThat(verify(url, "--beacon-key=" + LocalBeacon.CHAIN.publicKey()).out())
        .contains("unwitnessed");
    assertThat(verify(url, "--beacon-key=" + Chain.QUICKNET_KEY).exit()).isOne();
    assertThat(verify("" + saved, "--beacon-key=" + LocalBeacon.CHAIN.publicKey()).out())
        .isEqualTo(watched.out());
    assertThat(verify(url + "-none").exit()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      list.csv     | ,1\\n                        | ,2\\n          | The list is not
      list.csv     | ^.*\\n                       | ''             | The list is not
      draw.json    | "secret":"                   | "secret":"0    | The secret is not
      draw.json    | "seed":"                     | "seed":"0      | The seed is not
      draw.json    | "beaconSignature":"....      | "beaconSignature":"0000 | signature is not
      draw.json    | "beaconRound":               | "beaconRound":1 | signature is not
      draw.json    | "units":5                    | "units":6      | has changed since
      witness.json | "listHash":"                 | "listHash":"0  | has changed since
      results.json | "won"                        | "passed_over"  | do not hand over
      results.json | \\{"entryId[^}]*},            | ''             | whose turn it was
      results.json | ,\\{"entryId[^}]*}]           | ]              | do not hand over
      results.json | (\\{"entryId[^}]*}),(\\{[^}]*}) | $2,$1          | whose turn it was
      """)
  void anyChangeFailsIt(String file, String from, String to, String difference, @TempDir Path copy)
      throws IOException {
    for (String name : List.of("draw.json", "list.csv", "results.json", "witness.json")) {
      String text = Files.readString(saved.resolve(name));
      Files.writeString(
          copy.resolve(name),
          name.equals(file) ? text.replaceFirst(from, to.replace("\\n", "\n")) : text);
    }
    Ran ran = verify("" + copy);
    assertThat(ran.exit()).isOne();
    assertThat(ran.out()).contains(difference).doesNotContain("PASSED");
  }

  @Test
  void theManualsLinesOfShellNameTheWinners(@TempDir Path folder) throws Exception {
    String manual = Files.readString(Path.of("docs/reference/draws.md"));
    String lines = manual.replaceFirst("(?s).*```sh\nurl=\\S+\n(.*?)```.*", "$1");
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-ec", lines)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    shell.environment().put("url", url);
    shell.environment().put("no_proxy", "*");
    String printed = new String(shell.start().getInputStream().readAllBytes(), UTF_8);
    assumeTrue(System.getenv("CI") != null || !printed.contains("command not found"), printed);

    assertThat(printed.lines()).startsWith("The secret, the list and the seed agree.");
    assertThat(printed.lines().skip(1).limit(5).map(line -> line.substring(65, 101)))
        .isEqualTo(
            gateway.get("/v1/coupons/shoes/draw/results").json().findValuesAsText("entryId"));
  }

  @Test
  void operatorsListAndExportTheLine(@TempDir Path folder) {
    assertThat(admin("line list shoes --limit=2").out().lines())
        .hasSize(5)
        .endsWith("15 waiting", "5 won")
        .element(1)
        .asString()
        .startsWith("1 ");
    admin("line export shoes -o " + folder.resolve("line.csv"));
    assertThat(folder.resolve("line.csv")).content().hasLineCount(21);
  }

  @Test
  void aDrawIsRehearsed() {
    Ran ran =
        admin(
            "rush --draw --draw-after=3 --buyers=300 --clicks=2 --stock=41 --quantity=2 --connections=16 --url="
                + gateway.url());
    assertThat(ran.exit()).as(ran.toString()).isZero();
    assertThat(ran.out()).contains("300 entries, of which 20 won", "PASSED");
  }

  private static Ran verify(String... args) {
    return Ran.of(
        Main.commandLine(),
        ObjectArrays.concat(new String[] {"draw", "verify"}, args, String.class));
  }

  private static Ran admin(String line) {
    return Ran.of(
        Main.commandLine(),
        (line + " --admin-url=" + gateway.adminUrl() + " --token=" + Shop.TOKEN).split(" "));
  }
}
