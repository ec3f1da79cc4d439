package io.seckill.cli.claims;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import io.seckill.cli.client.AdminClient;
import io.seckill.cli.client.Answer;
import io.seckill.cli.command.Counts;
import io.seckill.cli.command.GatewayCommand;
import io.seckill.cli.command.Terminal;
import io.seckill.platform.problem.Rejection;
import io.seckill.support.BulkCancel;
import io.seckill.support.CancelRoutes.Cancels;
import io.seckill.support.Eraser;
import io.seckill.support.GrantRoutes.Gift;
import io.seckill.support.GrantRoutes.Outcomes;
import io.seckill.support.store.GrantOutcome.Kind;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Grants, cancels and erases. */
public final class SupportCommand {
  private SupportCommand() {}

  @Command(
      name = "grant",
      header = "Give a claim to one buyer or to many, whether or not the sale is open.")
  static final class Grant extends GatewayCommand {

    @Parameters(index = "0", paramLabel = "COUPON", description = "The coupon's id.")
    String id = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "BUYER", description = "The buyer's id.")
    @Nullable String buyerId;

    @Mixin BuyerFlags buyers = new BuyerFlags();

    @Option(
        names = "--reason",
        order = 1,
        paramLabel = "TEXT",
        description = "For the claim's history.")
    @Nullable String reason;

    @Option(names = "--quantity", order = 2, paramLabel = "N", description = "Units. Default: 1.")
    int quantity = 1;

    @Option(
        names = "--extra",
        order = 3,
        description = "Raise the stock by them, and pass the buyer's limit.")
    boolean extra;

    @Option(
        names = "--key",
        order = 4,
        paramLabel = "TEXT",
        description = "Such as a ticket's number. Default: the reason. The same key grants once.")
    @Nullable String key;

    @Option(names = "--dry-run", order = 5, description = "Only show what would be granted.")
    boolean dryRun;

    @Option(
        names = {"-y", "--yes"},
        order = 6,
        description = "At a terminal, grant to many without showing a dry run first.")
    boolean yes;

    @Override
    protected boolean run(AdminClient gateway, Terminal terminal) throws IOException {
      if ((buyerId != null) == buyers.given()) {
        throw Rejection.invalid("give either one buyer's id, or --buyer or --buyers");
      }
      return buyerId == null ? toMany(gateway, terminal) : toOne(buyerId, gateway, terminal);
    }

    /**
     * Returns whether every buyer has the claim. Reading the wrong column raises no warning, so a
     * terminal is asked first.
     */
    private boolean toMany(AdminClient gateway, Terminal terminal) throws IOException {
      Gift gift = new Gift(null, buyers.read(terminal), reason, quantity, extra);
      Function<Boolean, Answer<Outcomes>> send =
          trial ->
              terminal.waiting(
                  "Granting", () -> gateway.support().grantMany(id, sentKey(), gift, trial));
      if (!dryRun && !yes && terminal.canAsk()) {
        Outcomes trial = send.apply(true).value();
        terminal.note(
            totals(trial) + " The first buyer is " + trial.claims().get(0).buyerId() + ".");
        if (!terminal.agrees("Go on? [y/N] ")) {
          fail(terminal, "declined", "nothing was written");
          return false;
        }
      }
      Answer<Outcomes> done = send.apply(dryRun);
      showEdit(
          terminal,
          done,
          () -> {
            terminal.table(List.of("id", "outcome", "buyerId"), done.tree().path("claims"));
            terminal.line(totals(done.value()));
          });
      return refused(done.value()) == 0;
    }

    private static String totals(Outcomes outcomes) {
      String totals =
          outcomes.dryRun()
              ? "Dry run: %,d to grant, %,d granted before, %,d refused."
              : "%,d granted, %,d granted before, %,d refused.";
      return totals.formatted(
          outcomes.counts().get(Kind.GRANTED),
          outcomes.counts().get(Kind.ALREADY_GRANTED),
          refused(outcomes));
    }

    private static long refused(Outcomes outcomes) {
      return outcomes.claims().stream()
          .filter(line -> line.outcome() != Kind.GRANTED && line.outcome() != Kind.ALREADY_GRANTED)
          .count();
    }

    private String sentKey() {
      String text = requireNonNullElse(key, Strings.nullToEmpty(reason));
      // A header carries only ASCII from here.
      return text.matches("[!-~]{1,128}")
          ? text
          : Hashing.sha256().hashString(text, UTF_8).toString();
    }

    private boolean toOne(String buyer, AdminClient gateway, Terminal terminal) throws IOException {
      Gift gift = new Gift(TextNode.valueOf(buyer), null, reason, quantity, extra);
      Answer<JsonNode> claim = gateway.support().grant(id, sentKey(), gift, dryRun);
      if (dryRun) {
        String outcome =
            claim.value().path("grantedBefore").asBoolean()
                ? "was granted before, under this key"
                : "can be granted";
        showEdit(
            terminal,
            claim,
            () -> terminal.line("Dry run: it " + outcome + ". Nothing was written."));
        return true;
      }
      showEdit(
          terminal,
          claim,
          () -> {
            terminal.line(
                claim.status() == 201
                    ? "Granted."
                    : "Granted before, under this key. To grant again, give another --key.");
            terminal.table(
                List.of("id", "couponId", "quantity", "status", "buyerId"), List.of(claim.value()));
            claim.value().path("codes").forEach(code -> terminal.line("Code: " + code.asText()));
          });
      return true;
    }
  }

  @Command(name = "cancel", header = "Cancel claims by their ids, or by their buyers.")
  static final class Cancel extends GatewayCommand {

    @Parameters(arity = "0..*", paramLabel = "CLAIM", description = "Claims' ids.")
    List<UUID> claimIds = List.of();

    @Mixin BuyerFlags buyers = new BuyerFlags();

    @Option(names = "--coupon", order = 4, paramLabel = "ID", description = "Only on this coupon.")
    @Nullable String couponId;

    @Option(
        names = "--campaign",
        order = 5,
        paramLabel = "ID",
        description = "Only in this campaign.")
    @Nullable String campaignId;

    @Option(names = "--no-restock", order = 6, description = "Keep their units off sale.")
    boolean keepOff;

    @Option(
        names = "--reason",
        order = 7,
        paramLabel = "TEXT",
        description = "For the claims' history.")
    @Nullable String reason;

    @Option(names = "--block", order = 8, description = "First put the buyers on the list blocked.")
    boolean block;

    @Option(names = "--dry-run", order = 9, description = "Only show what would change.")
    boolean dryRun;

    @Override
    protected boolean run(AdminClient gateway, Terminal terminal) throws IOException {
      List<String> claims = Lists.transform(claimIds, UUID::toString);
      Cancels body =
          new Cancels(buyers.read(terminal), claims, couponId, campaignId, !keepOff, reason, block);
      Answer<BulkCancel.Result> done =
          terminal.waiting("Cancelling", () -> gateway.support().cancel(body, dryRun));
      showEdit(terminal, done, () -> print(done, terminal));
      return true;
    }

    private void print(Answer<BulkCancel.Result> done, Terminal terminal) {
      BulkCancel.Result result = done.value();
      terminal.table(
          List.of("id", "couponId", "outcome", "restocked", "buyerId"), done.tree().path("claims"));
      if (result.entries() > 0) {
        terminal.line(
            "Entries %s out of their lines: %,d."
                .formatted(dryRun ? "to take" : "taken", result.entries()));
      }
      String totals =
          dryRun
              ? "Dry run: %,d of %s to cancel, %s to block. Nothing was written."
              : "%,d of %s cancelled, %s blocked.";
      terminal.line(
          totals.formatted(
              result.counts().get(BulkCancel.Outcome.CANCELLED),
              Counts.of(result.claims().size(), "claim"),
              Counts.of(result.blocked(), "buyer")));
    }
  }

  @Command(name = "erase", header = "Replace a buyer's id with a random one. It cannot be undone.")
  public static final class Erase extends GatewayCommand {
    @Parameters(paramLabel = "BUYER", description = "The buyer's id, exactly.")
    String buyerId = "";

    @Option(
        names = {"-y", "--yes"},
        order = 1,
        description = "At a terminal, go on without asking.")
    boolean yes;

    @Override
    protected boolean run(AdminClient gateway, Terminal terminal) throws IOException {
      if (!yes
          && terminal.canAsk()
          && !terminal.agrees("The buyer will lose their claims for good. Go on? [y/N] ")) {
        fail(terminal, "declined", "nothing was written");
        return false;
      }
      Answer<Eraser.Erased> done =
          terminal.waiting("Erasing", () -> gateway.support().erase(buyerId));
      showEdit(
          terminal,
          done,
          () ->
              terminal.line(
                  "Erased from %s and %s."
                      .formatted(
                          Counts.of(done.value().claims(), "claim"),
                          Counts.of(done.value().lists(), "list"))));
      return true;
    }
  }
}
