package io.seckill.command;

import io.seckill.client.AdminClient;
import io.seckill.client.Answer;
import io.seckill.client.Audit;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "audit", header = "Compare a coupon's shelf with the ledger. It repairs nothing.")
public final class AuditCommand extends GatewayCommand {
  @Parameters(paramLabel = "COUPON", description = "The coupon's id.")
  String id = "";

  @Override
  boolean run(AdminClient gateway, Terminal terminal) throws IOException {
    Answer<Audit> answer = gateway.audit(id);
    show(terminal, answer, () -> print(answer.value(), terminal));
    return answer.value().consistent();
  }

  private void print(Audit audit, Terminal terminal) {
    terminal.line(
        "%,d units: %,d sold, %,d pending, %,d on the shelf"
            .formatted(audit.totalStock(), audit.sold(), audit.pending(), audit.shelfStock()));
    audit.warnings().forEach(warning -> terminal.line("Warning: " + warning));
    terminal.line(
        audit.consistent()
            ? "The shelf agrees with the ledger."
            : "The shelf differs from the ledger. To load it again: seckill preheat " + id);
  }
}
