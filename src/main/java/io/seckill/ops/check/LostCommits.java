package io.seckill.ops.check;

import static java.util.stream.Collectors.joining;

import io.seckill.ledger.Generations;
import io.seckill.ledger.Ledger;
import io.seckill.platform.problem.Message;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Reports a ledger that has gone back. */
final class LostCommits {
  static final String NAME = "commits";

  /** Once its coupons are resumed, a loss is still mentioned for this long. */
  private static final Duration MENTIONED_FOR = Duration.ofDays(1);

  private static final int MAX_NAMED = 50;

  private LostCommits() {}

  static Future<List<Finding>> check(Ledger ledger) {
    Instant recent = ledger.localTime().minus(MENTIONED_FOR);
    return new Generations(ledger)
        .lastLoss()
        .map(last -> last.filter(loss -> loss.paused() > 0 || loss.noticedAt().isAfter(recent)))
        .map(last -> List.of(last.map(LostCommits::finding).orElseGet(LostCommits::noLoss)));
  }

  private static Finding noLoss() {
    return Finding.ok(
        NAME, Message.of("commits_kept", "The ledger has all the commits that were seen."));
  }

  private static Finding finding(Generations.Loss loss) {
    String wins =
        loss.coupons().stream()
            .limit(MAX_NAMED)
            .map(lost -> "%s (%s)".formatted(lost.couponId(), describe(lost)))
            .collect(joining(", "));
    String losses =
        (wins.isEmpty() ? "" : " These coupons lost wins: " + wins + ".")
            + (loss.others().isEmpty() ? "" : " It lost " + loss.others() + ".");
    Message detail =
        Message.of(
            "commits_lost",
            "The ledger had lost commits at {time}, as after a restore or a failover to a replica that lagged.{losses}",
            loss.noticedAt(),
            losses);
    String repair = "Repeat what was lost, as docs/operations/restore.md describes under Restore.";
    return loss.paused() == 0
        ? Finding.warn(NAME, Fault.LEDGER_WENT_BACK, detail, repair)
        : Finding.fail(
            NAME,
            Fault.LEDGER_WENT_BACK,
            detail,
            repair
                + " The coupons that lost wins are paused, so that their units and codes are not given twice. Then run: seckill coupon resume ID");
  }

  private static String describe(Generations.LostWins lost) {
    return lost.kept() < lost.seen()
        ? lost.kept() + " of at least " + lost.seen() + " claims are left"
        : "newer wins have taken the place of some";
  }
}
