package io.seckill.ledger.settle;

import io.seckill.ledger.Ledger;
import io.seckill.ledger.claims.ClaimWriter;
import io.seckill.platform.sql.Locking;
import java.time.Clock;
import java.util.List;
import java.util.Set;

/** Lets a test change the ledger between a batch's decision and its commit. */
final class Uncommitted {
  private Uncommitted() {}

  /** Decides the requests on a read without locks, and commits nothing. */
  static Settlement decide(Ledger ledger, List<Settlement.Request> requests) {
    return decide(ledger, requests, Set.of());
  }

  /** As above, under the limits of these campaigns. */
  static Settlement decide(
      Ledger ledger, List<Settlement.Request> requests, Set<String> campaigns) {
    return ledger
        .database()
        .transact(
            sql ->
                Settlement.read(sql, requests, campaigns, Locking.NONE)
                    .compose(
                        reading -> reading.decide(sql, new UploadedCodes(), Clock.systemUTC())))
        .await();
  }

  /** Tries the optimistic commit of a decided batch, and answers whether it was written. */
  static boolean commit(Ledger ledger, Settlement decided, boolean soleSeller) {
    ClaimWriter.Assumptions assumed = decided.assumptions(ledger.database().dialect(), soleSeller);
    return ledger
        .claimWriter()
        .createIfUnchanged(ledger.database(), decided.wins(), assumed, true)
        .await();
  }
}
