package io.seckill.deploy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import io.seckill.testing.Servers;
import io.seckill.tools.DevMain;
import io.seckill.tools.process.Ports;
import io.seckill.tools.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Pastes the guides' commands into Bash, as a reader does, but with free ports. */
@Tag("long")
class GuidesTest {
  private static final Path GUIDES = Path.of("docs/guides");
  private static final Pattern PORT = Pattern.compile("(?<=[:=])(8080|9090|8000|8001)\\b");

  /**
   * A command that fails ends the script. On a busy machine a claim may get 202 or 503, so curl
   * then asks again, as the manual says.
   */
  private static final String PRELUDE =
      """
      set -e
      trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
      curl() {
        local answer
        for _ in {1..30}; do
          answer=$(command curl "$@") || return
          [[ $answer == *'"status":"pending"'* || $answer == *'"code":"busy"'* ]] || break
          sleep 1
        done
        printf %s "$answer"
      }
      """;

  @Test
  void theTutorialWorksFromItsFirstLineToItsLast() throws Exception {
    new Reader().follow("", "tutorial.md");
  }

  @Test
  void anAnswerThatDiffersFromThePageIsNoticed() {
    Guide.Example example = new Guide.Example("", "ID  STATUS\n…   won\n…\n");

    assertThat(example.shows("Counting, 1 s\nID    STATUS\n7f3a  won\n2 won\n")).isTrue();
    assertThat(example.shows("ID STATUS\n7f3a lost\n")).isFalse();
    assertThat(example.shows("error: busy\nID STATUS\n7f3a won\n")).isFalse();
  }

  /** All guides share one gateway, as they would for a reader. */
  @Nested
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  class OnATrialGateway {
    private Reader reader;
    private Program dev;

    @BeforeAll
    void startDev() throws IOException {
      reader = new Reader();
      dev = Program.start(reader.home, reader.env(), reader.home + "/seckill", "dev");
      await()
          .atMost(Duration.ofMinutes(3))
          .until(() -> dev.output().contains("Ctrl-C") || !dev.process().isAlive());
      assertThat(dev.output()).contains("Ctrl-C");
    }

    @AfterAll
    void stopDev() {
      dev.process().destroy();
      dev.process().onExit().join();
    }

    List<String> guides() throws IOException {
      try (Stream<Path> pages = Files.list(GUIDES)) {
        return pages
            .map(page -> page.getFileName().toString())
            .filter(name -> !List.of("README.md", "tutorial.md").contains(name))
            .sorted()
            .toList();
      }
    }

    @ParameterizedTest
    @MethodSource("guides")
    void everyCommandAnswersAsItsGuideShows(String name) throws Exception {
      reader.follow(reader.read("README.md").examples().get(0).commands(), name);
    }
  }

  /** Somebody with a checkout, whose {@code seckill} runs this build. */
  private static final class Reader {
    private final Path home = Servers.newFolder();
    private final Map<String, String> ports = new HashMap<>();

    Reader() throws IOException {
      Files.createDirectories(home);
      List<String> options = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
      String java =
          Programs.java(options, DevMain.class.getName()).stream()
              .collect(joining("' '", "'", "'"));
      Files.setPosixFilePermissions(
          Files.writeString(home.resolve("seckill"), "#!/bin/sh\nexec " + java + " \"$@\"\n"),
          PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private String freePort(String usual) {
      return ports.computeIfAbsent(usual, first -> "" + Ports.free());
    }

    Map<String, String> env() {
      return Map.of(
          "SECKILL_HTTP_PORT", freePort("8080"),
          "SECKILL_ADMIN_PORT", freePort("9090"),
          "TMPDIR", home.toString(),
          "LC_ALL", "C.UTF-8",
          "no_proxy", "*");
    }

    Guide read(String name) throws IOException {
      String page = Files.readString(GUIDES.resolve(name));
      return Guide.of(PORT.matcher(page).replaceAll(port -> freePort(port.group())));
    }

    void follow(String preparation, String name) throws Exception {
      Guide guide = read(name);
      String script = PRELUDE + preparation + guide.script();
      try (Program bash = Program.start(home, env(), "bash", "-c", script)) {
        bash.process().getOutputStream().close();
        if (!bash.process().waitFor(5, TimeUnit.MINUTES)) {
          bash.process().descendants().forEach(ProcessHandle::destroy);
        }
        List<String> outputs = Splitter.on(Guide.END).splitToList(bash.output());

        assertThat(guide.examples()).isNotEmpty();
        for (int n = 0; n < guide.examples().size(); n++) {
          Guide.Example example = guide.examples().get(n);
          boolean finished = n + 1 < outputs.size();
          assertThat(finished && example.shows(outputs.get(n)))
              .withFailMessage(
                  "%s:%n%s%nshould print:%n%s%nbut printed:%n%s",
                  name, example.commands(), example.answer(), outputs.get(n))
              .isTrue();
        }
      }
    }
  }
}
