package io.seckill.cli.coupons;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.seckill.cli.client.AdminClient;
import io.seckill.cli.client.Upload;
import io.seckill.cli.command.ExportCommand;
import io.seckill.cli.command.Inputs;
import io.seckill.cli.command.Terminal;
import io.seckill.cli.command.UploadCommand;
import io.seckill.platform.json.Json;
import io.seckill.platform.problem.Rejection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Uploads, exports and withdraws a coupon's codes. */
final class CodesCommand {
  private CodesCommand() {}

  private static String stock(String id, JsonNode answer, boolean trial) {
    return " %s %s %,d of %,d left."
        .formatted(
            id,
            trial ? "would have" : "has",
            answer.path("remaining").asInt(),
            answer.path("totalStock").asInt());
  }

  @Command(name = "codes", header = "Add codes from a file, and raise the stock by the new ones.")
  static final class Add extends UploadCommand {
    @Parameters(index = "0", paramLabel = "COUPON", description = "The coupon's id.")
    String id = "";

    @Parameters(
        index = "1",
        paramLabel = "FILE",
        description = "CSV, .xlsx or JSON; - is standard input.")
    Path file = Path.of("-");

    @Override
    protected boolean run(AdminClient gateway, Terminal terminal) throws IOException {
      Upload body = new Upload(Inputs.read(file));
      return upload(terminal, body, query -> gateway.backOffice().uploadCodes(id, body, query));
    }

    @Override
    protected String summary(JsonNode answer, boolean trial) {
      return "%,d %s, %,d known."
              .formatted(
                  answer.path("added").asInt(),
                  trial ? "to add" : "added",
                  answer.path("known").asInt())
          + stock(id, answer, trial);
    }
  }

  @Command(name = "withdraw", header = "Remove unused codes, and lower the stock by them.")
  static final class Withdraw extends UploadCommand {
    private record Chosen(@Nullable List<String> codes, @Nullable Boolean all) {}

    @Parameters(index = "0", paramLabel = "COUPON", description = "The coupon's id.")
    String id = "";

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "FILE",
        description = "The codes, as CSV, .xlsx or JSON; - is standard input.")
    @Nullable Path file;

    @Option(
        names = "--code",
        order = 3,
        paramLabel = "CODE",
        description = "A code to withdraw. May be repeated.")
    List<String> codes = List.of();

    @Option(names = "--all", order = 4, description = "Withdraw every unused code.")
    boolean all;

    @Override
    protected boolean run(AdminClient gateway, Terminal terminal) throws IOException {
      if (Stream.of(file != null, !codes.isEmpty(), all).filter(given -> given).count() != 1) {
        throw Rejection.invalid("give one of a file, --code and --all");
      }
      byte[] bytes =
          file == null
              ? Json.bytes(all ? new Chosen(null, true) : new Chosen(codes, null))
              : Inputs.read(file);
      Upload body = new Upload(bytes);
      return upload(terminal, body, query -> gateway.backOffice().withdrawCodes(id, body, query));
    }

    @Override
    protected String summary(JsonNode answer, boolean trial) {
      return "%,d %s, %,d already given, %,d unknown."
              .formatted(
                  answer.path("withdrawn").asInt(),
                  trial ? "to withdraw" : "withdrawn",
                  answer.path("given").asInt(),
                  answer.path("unknown").asInt())
          + stock(id, answer, trial);
    }
  }

  @Command(
      name = "export-codes",
      header = "Write a coupon's uploaded codes as CSV; with --json, one JSON code a line.")
  static final class Export extends ExportCommand {
    @Parameters(paramLabel = "COUPON", description = "The coupon's id.")
    String id = "";

    @Option(
        names = "--status",
        order = 2,
        paramLabel = "unused|given",
        description = "Only these. Default: all.")
    String status = "";

    @Override
    protected void write(AdminClient gateway, Consumer<byte[]> sink) {
      if (json) {
        gateway
            .backOffice()
            .eachCode(id, status, code -> sink.accept((Json.text(code) + "\n").getBytes(UTF_8)));
      } else {
        gateway.backOffice().exportCodes(id, Map.of("status", status), sink);
      }
    }
  }
}
