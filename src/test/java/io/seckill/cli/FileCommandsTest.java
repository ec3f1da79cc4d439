package io.seckill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.cli.command.GatewayCommand;
import io.seckill.testing.Instance;
import io.seckill.testing.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The commands that send and write files of codes, buyers and coupons. */
class FileCommandsTest {
  private static Shop shop;
  private static Instance gateway;

  @TempDir private Path folder;

  @BeforeAll
  static void open() {
    shop = new Shop();
    gateway = shop.start();
  }

  @AfterAll
  static void close() {
    shop.close();
  }

  @Test
  void codesAreShownBeforeTheyAreAddedAndCanBeTakenBack() throws IOException {
    String id = gateway.coupon(0, "\"codes\": \"uploaded\"");
    String add = "coupon codes " + id + " " + file("N-1\nN-2\nN-3");
    assertThat(run(add).err()).contains("--no-header", "--column");

    Ran declined = typing("n", add + " --no-header");
    assertThat(declined.err()).contains("Dry run: 3 to add", "The first are \"N-1\", \"N-2\"");
    assertThat(typing("y", add + " --no-header").out()).startsWith("3 added");

    assertThat(run("coupon withdraw " + id + " --code=n-2").out()).startsWith("1 withdrawn");
    run("coupon export-codes " + id + " --status=unused -o " + folder.resolve("left.csv"));
    assertThat(folder.resolve("left.csv"))
        .content(UTF_8)
        .endsWith("N-1,unused,\r\nN-3,unused,\r\n");
    assertThat(run("coupon withdraw " + id + " --all").out()).contains("2 withdrawn", "0 of 0");
  }

  @Test
  void aListAndABulkCancelReadTheColumnThatIsNamed() throws IOException {
    String id = gateway.coupon(1);
    gateway.claim(id, "5550100");
    Path phones = file("Name,Phone\nEve,5550100");

    assertThat(run("list replace phones " + phones + " --column=Phone --dry-run").out())
        .contains("would hold 1 buyer in place of 0", "\"5550100\"");
    String cancel = "claims cancel --coupon=" + id + " --buyers=" + phones;
    assertThat(run(cancel).err()).contains("\"Name\", \"Phone\"", "--column");
    assertThat(run(cancel + " --column=Phone").out()).contains("1 of 1 claim cancelled");
  }

  @Test
  void aShopsCouponsImportWithTheFlagThatTheErrorNamesAndExportAgain() throws IOException {
    String send = "coupon import " + file("id,title,stock,Region\nfrom-shop,T,5,EU");
    assertThat(run(send).err()).contains("--ignore-other-columns");
    assertThat(run(send + " --ignore-other-columns").out()).contains("1 created");

    Path exported = folder.resolve("all.csv");
    run("coupon export -o " + exported);
    assertThat(exported).content(UTF_8).contains("from-shop,T,5");
    assertThat(run("coupon import " + exported).out()).startsWith("0 created, 0 updated");
  }

  @Test
  void aGrantCanBeTriedAndAMisspeltBuyerIsPointedOut() {
    String id = gateway.coupon(1);
    assertThat(run("claims grant " + id + " Kim --reason=late --dry-run").out())
        .startsWith("Dry run");
    assertThat(run("claims grant " + id + " Kim --reason=late").out()).startsWith("Granted.");
    assertThat(run("claims find --buyer=kim").err()).contains("the buyer Kim differs");
  }

  @Test
  void aFileOfBuyersIsGrantedOnceAfterATerminalHasAgreed() throws IOException {
    String id = gateway.coupon(2);
    String grant =
        "claims grant "
            + id
            + " --key=sorry --column=Account --buyers="
            + file("Name,Account\nAnn,a\nBo,b\nCy,c");
    assertThat(typing("n", grant).err()).contains("2 to grant", "The first buyer is a.");
    assertThat(gateway.claims(id)).isEmpty();
    Ran first = typing("y", grant);
    assertThat(first.out())
        .contains("2 granted, 0 granted before, 1 refused.")
        .containsPattern("sold_out +c");
    assertThat(first.exit()).isEqualTo(1);
    gateway.admin("PATCH", "/coupons/" + id, "{\"totalStock\": 9}");
    Ran second = run(grant);
    assertThat(second.out()).contains("1 granted, 2 granted before, 0 refused.");
    assertThat(second.exit()).isZero();
  }

  @Test
  void aBuyerIsShownAndTheirEntryRemoved() {
    String id = gateway.coupon(0, "\"waitlist\": true");
    String entry = gateway.enter(id, "lee", 1).await().text("id");
    assertThat(run("line remove " + id + " " + entry + " --reason=bot").out())
        .contains("lee has left");
    assertThat(
            Ran.of(
                    Main.commandLine(),
                    "buyer",
                    "lee",
                    "--admin-url=" + gateway.adminUrl(),
                    "--token=" + Shop.TOKEN)
                .out())
        .contains("Blocked  no", "Claims   0")
        .containsPattern(entry + " +" + id + " +1 +left");
  }

  private Path file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "sheet", ".csv"), text);
  }

  private static Ran run(String line) {
    return typing(null, line);
  }

  /** Without an {@code answer} there is no terminal. */
  private static Ran typing(@Nullable String answer, String line) {
    CommandLine main = Main.commandLine();
    String[] args =
        (line + " --admin-url=" + gateway.adminUrl() + " --token=" + Shop.TOKEN).split(" ");
    GatewayCommand command =
        main.getSubcommands().get(args[0]).getSubcommands().get(args[1]).getCommand();
    command.keyboard = answer == null ? null : () -> answer;
    return Ran.of(main, args);
  }
}
