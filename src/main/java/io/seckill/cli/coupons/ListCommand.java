package io.seckill.cli.coupons;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.seckill.cli.client.AdminClient;
import io.seckill.cli.client.Answer;
import io.seckill.cli.client.Upload;
import io.seckill.cli.command.CommandGroup;
import io.seckill.cli.command.Counts;
import io.seckill.cli.command.ExportCommand;
import io.seckill.cli.command.GatewayCommand;
import io.seckill.cli.command.Inputs;
import io.seckill.cli.command.Terminal;
import io.seckill.cli.command.UploadCommand;
import io.seckill.eligibility.BuyerSheet;
import io.seckill.eligibility.store.BuyerLists.Head;
import io.seckill.platform.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "list",
    header = "Keep lists of buyers: allow-lists, and the list blocked.",
    subcommands = {
      ListCommand.ListAll.class,
      ListCommand.Export.class,
      ListCommand.Replace.class,
      MemberCommand.Add.class,
      MemberCommand.Remove.class
    })
public final class ListCommand extends CommandGroup {
  @Command(name = "all", aliases = "list", header = "Name the lists, with their sizes.")
  static final class ListAll extends GatewayCommand {
    private record Listing(List<JsonNode> lists) {}

    @Override
    protected boolean run(AdminClient gateway, Terminal terminal) {
      List<Answer<Head>> all = new ArrayList<>();
      gateway.lists().each(all::add);
      if (json) {
        terminal.json(new Listing(all.stream().map(Answer::tree).toList()));
      } else {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("NAME", "BUYERS"));
        all.forEach(list -> rows.add(List.of(list.value().name(), "" + list.value().size())));
        terminal.table(rows);
      }
      return true;
    }
  }

  @Command(
      name = "export",
      aliases = "show",
      header = "Write a list's buyers as CSV or JSON, in a form that replace takes.")
  static final class Export extends ExportCommand {
    @Parameters(paramLabel = "LIST", description = "The list's name.")
    String name = "";

    @Override
    protected void write(AdminClient gateway, Consumer<byte[]> sink) {
      AtomicBoolean started = new AtomicBoolean();
      byte[] head = json ? "{\"buyerIds\": [\n".getBytes(UTF_8) : BuyerSheet.header();
      gateway
          .lists()
          .eachBuyer(
              name,
              buyerId -> {
                sink.accept(started.getAndSet(true) ? (json ? ",\n" : "").getBytes(UTF_8) : head);
                sink.accept(json ? Json.bytes(buyerId) : BuyerSheet.row(buyerId));
              });
      if (!started.get()) {
        sink.accept(head);
      }
      sink.accept((json ? "\n]}\n" : "").getBytes(UTF_8));
    }
  }

  @Command(name = "replace", header = "Create or replace a list from a file: all of it, or none.")
  static final class Replace extends UploadCommand {
    @Parameters(index = "0", paramLabel = "LIST", description = "The list's name.")
    String name = "";

    @Parameters(
        index = "1",
        paramLabel = "FILE",
        description = "CSV, .xlsx or JSON; - is standard input.")
    Path file = Path.of("-");

    @Override
    protected boolean run(AdminClient gateway, Terminal terminal) throws IOException {
      Upload body = new Upload(Inputs.read(file));
      return upload(terminal, body, query -> gateway.lists().replace(name, body, query));
    }

    @Override
    protected String summary(JsonNode list, boolean trial) {
      String buyers = Counts.of(list.path("size").asInt(), "buyer");
      return trial
          ? "%s would hold %s in place of %,d."
              .formatted(name, buyers, list.path("previousSize").asInt())
          : "%s holds %s.".formatted(name, buyers);
    }
  }
}
