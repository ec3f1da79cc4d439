package io.seckill.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.seckill.platform.json.Json;
import io.seckill.testing.Instance;
import io.seckill.testing.Receiver;
import io.seckill.testing.Servers;
import io.seckill.testing.Shop;
import io.vertx.core.buffer.Buffer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class MonitoringTest {
  private static final Path ALERTS = Path.of("conf/prometheus/alerts.yml");
  private static final Path ALERT_TESTS = Path.of("conf/prometheus/alerts.test.yml");
  private static final Pattern SELECTOR = Pattern.compile("((?:seckill|process)_\\w+)\\{([^}]*)}");
  private static final Pattern MATCHER = Pattern.compile("(\\w+)=~?\"([^\"]*)\"");

  @Test
  void alertsFireWhenTheyShouldAndNotOtherwise(@TempDir Path folder) throws Exception {
    assumeTrue(
        System.getenv("CI") != null
            || Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(bin -> Files.isExecutable(Path.of(bin, "promtool"))),
        "promtool is not on the PATH");
    assertThat(
            Program.run(
                folder,
                Map.of(),
                "promtool",
                "test",
                "rules",
                ALERT_TESTS.toAbsolutePath().toString()))
        .contains("SUCCESS");
  }

  @Test
  void eachAlertHasATestAndARunbookEntry() throws IOException {
    List<String> seenFiring =
        yaml(ALERT_TESTS).findParents("alertname").stream()
            .filter(test -> !test.required("exp_alerts").isEmpty())
            .map(test -> test.required("alertname").asText())
            .toList();
    List<String> runbook = Files.readAllLines(Path.of("docs/operations/alerts.md"));
    assertThat(yaml(ALERTS).findParents("alert"))
        .isNotEmpty()
        .allSatisfy(
            rule -> {
              String name = rule.required("alert").asText();
              assertThat(seenFiring).contains(name);
              assertThat(runbook).contains("## " + name);
              assertThat(rule.at("/annotations/runbook").asText())
                  .isEqualTo("docs/operations/alerts.md#" + name.toLowerCase(Locale.ROOT));
            });
  }

  /** {@code increase()} misses the first event of a series that only appears with that event. */
  @Test
  void anIdleGatewayHasEverySeriesThatTheAlertsAndTheDashboardName() throws IOException {
    String queries =
        yaml(ALERTS).findValuesAsText("expr")
            + " "
            + Json.MAPPER
                .readTree(new File("conf/grafana/dashboard.json"))
                .findValuesAsText("expr");
    try (Receiver receiver = new Receiver();
        Shop shop = new Shop("SECKILL_KAFKA_SERVERS=" + Servers.kafka().servers())) {
      Instance gateway = shop.start(receiver.settings("CRM"));
      List<String> series =
          shop.send("GET", gateway.adminUrl() + "/metrics", Buffer.buffer())
              .await()
              .body()
              .toString()
              .lines()
              .toList();
      assertThat(SELECTOR.matcher(queries).results().flatMap(MonitoringTest::patterns))
          .isNotEmpty()
          .filteredOn(pattern -> series.stream().noneMatch(line -> line.matches(pattern)))
          .isEmpty();
    }
  }

  /** One for the name, and one for each label value that the selector lists. */
  private static Stream<String> patterns(MatchResult selector) {
    String name = selector.group(1);
    return Stream.concat(
        Stream.of(name + "[{ ].*"),
        MATCHER
            .matcher(selector.group(2))
            .results()
            .filter(label -> !label.group(1).equals("job"))
            .flatMap(
                label ->
                    Stream.of(label.group(2).split("\\|"))
                        .map(
                            value -> "%s\\{.*%s=\"%s\".*".formatted(name, label.group(1), value))));
  }

  private static JsonNode yaml(Path file) throws IOException {
    return new YAMLMapper().readTree(file.toFile());
  }
}
