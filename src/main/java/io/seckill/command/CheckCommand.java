package io.seckill.command;

import io.seckill.client.AdminClient;
import io.seckill.client.Answer;
import io.seckill.client.Checkup;
import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "check", header = "Check the servers, and a coupon, before a sale.")
public final class CheckCommand extends GatewayCommand {
  @Parameters(arity = "0..1", paramLabel = "COUPON", description = "Also check this coupon.")
  @Nullable String id;

  @Option(names = "--strict", order = 1, description = "Fail on a warning too.")
  boolean strict;

  @Override
  boolean run(AdminClient gateway, Terminal terminal) throws IOException {
    Answer<Checkup> answer = terminal.waiting("Checking", () -> gateway.check(id));
    Checkup checkup = answer.value();
    show(terminal, answer, () -> checkup.checks().forEach(finding -> print(finding, terminal)));
    return checkup.ok()
        && (!strict || checkup.checks().stream().allMatch(found -> found.status().equals("ok")));
  }

  private static void print(Checkup.Finding finding, Terminal terminal) {
    terminal.line(
        "%-5s %-9s %s"
            .formatted(
                finding.status().toUpperCase(Locale.ROOT), finding.name(), finding.detail()));
    if (finding.advice() != null) {
      terminal.line(" ".repeat(16) + finding.advice());
    }
  }
}
