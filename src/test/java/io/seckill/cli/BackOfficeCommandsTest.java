package io.seckill.cli;

import static io.seckill.testing.Shop.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.testing.Instance;
import io.seckill.testing.Receiver;
import io.seckill.testing.Shop;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackOfficeCommandsTest {
  private Instance gateway;

  @Test
  void aCouponWithCodesIsRunFromItsUploadToItsReport(@TempDir Path folder) throws IOException {
    try (Receiver receiver = new Receiver();
        Shop shop = new Shop()) {
      gateway = shop.start(receiver.settings("CRM"));
      run("campaign put d --title=D --time-zone=Asia/Shanghai");
      run("coupon put c --title=C --stock=0 --codes=uploaded --campaign=d");
      assertThat(
              run(
                  "coupon codes c "
                      + Files.writeString(folder.resolve("codes.csv"), "Code\n007\nB\nC\n")))
          .startsWith("3 added, 0 known. c has 3 of 3 left.");
      String claim = gateway.claim("c", "ann").text("id");
      assertThat(run("claims grant c 张三 --reason=迟到")).contains("Granted.", "Code: B");
      assertThat(run("claims grant c 张三 --reason=迟到")).contains("Granted before");

      assertThat(run("order lock o1 " + claim + " --buyer=ann --lock-seconds=600"))
          .containsPattern(claim + " +c +1 +locked");
      assertThat(List.of("--order=o1", "--code=007", "--status=locked"))
          .allMatch(filter -> run("claims find " + filter).contains(claim));
      run("order redeem o1 " + claim + " --buyer=ann");
      run("order refund o1 " + claim + " --buyer=ann --no-restore");
      assertThat(run("claims find " + claim)).contains("Code: 007", "did not go back on sale");

      String cancel =
          "claims cancel --campaign=d --block --buyers="
              + Files.writeString(folder.resolve("b.csv"), "User ID\n张三\nann\n");
      assertThat(run(cancel + " --dry-run")).contains("1 of 2 claims to cancel, 2 buyers to block");
      assertThat(run(cancel)).contains("already_cancelled", "1 of 2 claims cancelled");
      assertThat(run("erase 张三")).startsWith("Erased from 1 claim and");
      assertThat(run("report --campaign=d")).contains("ISSUED", "days in Asia/Shanghai");
      assertThat(run("report --csv")).startsWith("\uFEFFday,couponId,issued");
      run("claims export --campaign=d -o " + folder.resolve("all.csv"));
      assertThat(folder.resolve("all.csv"))
          .content(UTF_8)
          .contains("+08:00 | redeem ")
          .doesNotContain("张三");

      assertThat(run("events").lines())
          .as("seven moves and the erasure")
          .hasSize(8)
          .allMatch(line -> line.startsWith("{\"specversion\""));
      assertThat(run("events --after=7").lines()).hasSize(1);
      assertThat(run("webhooks list")).containsPattern("crm +false");
      assertThat(run("webhooks replay crm --from=2020-01-01T00:00:00Z")).contains("crm");

      assertThat(
              run(
                  "actions --subject=coupons/c --actor=admin --limit=0 --from=2020-01-01 --time-zone=Asia/Shanghai"))
          .contains(
              "+08:00  admin  codes.upload  coupons/c  {\"added\":3}",
              "{\"totalStock\":0} -> {\"totalStock\":3}");
      assertThat(run("actions --json --limit=2").lines())
          .hasSize(2)
          .allMatch(line -> line.contains("\"actor\":\"admin\""));

      assertThat(run("coupon archive c")).startsWith("Archived c:");
      assertThat(run("coupon list --archived").lines()).hasSize(2);
      assertThat(run("coupon unarchive c")).contains("open");
      assertThat(run("coupon delete " + gateway.coupon(1))).startsWith("Deleted");
    }
  }

  @Test
  void followingPrintsEventsAsTheyCome() throws InterruptedException {
    try (Shop shop = new Shop()) {
      gateway = shop.start();
      StringWriter out = new StringWriter();
      Thread follower =
          new Thread(
              () ->
                  Main.commandLine()
                      .setOut(new PrintWriter(out))
                      .setErr(new PrintWriter(new StringWriter()))
                      .execute(args("events --follow")));
      follower.start();
      String coupon = gateway.coupon(2);
      for (String buyer : List.of("ann", "bo")) {
        String claim = gateway.claim(coupon, buyer).text("id");
        eventually(() -> assertThat(out.toString()).containsOnlyOnce(claim + ".1"));
      }
      follower.interrupt();
      follower.join();
    }
  }

  private String[] args(String line) {
    return (line + " --admin-url=" + gateway.adminUrl() + " --token=" + Shop.TOKEN).split(" ");
  }

  private String run(String line) {
    Ran ran = Ran.of(Main.commandLine(), args(line));
    assertThat(ran.exit()).as("%s: %s", line, ran).isZero();
    return ran.out();
  }
}
