package io.seckill.ledger.settle;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.seckill.ledger.stock.StockRow;
import io.seckill.platform.sql.BatchFaults;
import io.seckill.platform.sql.Database;
import io.seckill.platform.sql.Locking;
import io.seckill.platform.sql.Sql;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides batches of requests on their coupons' rows and commits them, by the cheapest way that is
 * open. Claims and entries both go through it.
 *
 * <ol>
 *   <li><b>A guess.</b> The batch is decided on the rows as this instance last saw them, as if
 *       every buyer were new. If all of them succeed, an optimistic commit checks that guess and
 *       writes, in one round trip.
 *   <li><b>A fresh read.</b> Otherwise the batch is decided on a read without locks. An optimistic
 *       commit follows if there is anything to write. So a refusal always rests on a read.
 *   <li><b>A locked read.</b> If the commit misses, or the batch changes more of a row than its
 *       counts, one transaction reads under the locks, decides again, and writes.
 * </ol>
 *
 * @param <R> a request
 * @param <A> its answer
 * @param <D> a batch that has been decided
 */
public final class OptimisticBatches<R, A, D extends OptimisticBatches.Decided> {
  /** A batch whose requests have been decided, in order, on one view of the ledger. */
  public interface Decided {
    /** The rows as the decisions left them. */
    Collection<StockRow> stocks();

    /** How many of the requests add a row. */
    int successes();

    /** Whether it changes more of a coupon's row than an optimistic commit can. */
    boolean needsLock();

    /** Whether the ledger knew one of its buyers, which a guess would have missed. */
    boolean knewBuyers();
  }

  /** What has been read for a batch. Deciding may need further reads. */
  @FunctionalInterface
  public interface Reading<D> {
    Future<D> decide(Sql sql);
  }

  /** One kind of request: how it is read, decided and written. */
  public interface Kind<R, A, D> {
    /** Decides as if every buyer were new. Returns null if that would take a read. */
    @Nullable D guess(List<R> requests, List<StockRow> lastSeen);

    /** Sends all of its statements before it returns. {@code lastSeen} is only a hint. */
    Future<? extends Reading<D>> read(
        Sql sql, List<R> requests, List<StockRow> lastSeen, Locking locking);

    /**
     * Whether an optimistic commit is worth trying.
     *
     * @param contended whether an optimistic commit has missed lately, as happens when other
     *     gateways sell too
     */
    boolean mayCommitOptimistically(
        Set<String> couponIds, List<StockRow> lastSeen, boolean contended);

    /** Answers false, and writes nothing, if the ledger is not as the batch assumed. */
    Future<Boolean> commitIfUnchanged(D batch, boolean contended, boolean mayWait);

    /** Writes a batch that was read under the locks. */
    Future<?> write(Sql sql, D batch);

    /** Called once the batch stands. Returns an answer for each request, in order. */
    List<A> answers(D batch);

    /** Answers a request whose row the database will not store. */
    Future<A> whenUnstorable(R request, Throwable cause, boolean mayWait);
  }

  /**
   * After a batch with a known buyer, this many read first, since a miss costs more than a read.
   */
  private static final int BATCHES_THAT_READ = 16;

  /**
   * After a miss that no known buyer explains, a coupon counts as contended for this many batches.
   */
  private static final int CONTENDED_BATCHES = 256;

  private static final int MAX_SEEN = 10_000;

  /**
   * {@code smooth} says that the last batch had only new buyers, and that none has missed lately.
   */
  private record Seen(StockRow stock, int batchesThatRead, int contendedBatches, boolean smooth) {}

  private final Database database;
  private final Kind<R, A, D> kind;

  /** By coupon, oldest first. A batch takes its rows out, since deciding changes them. */
  private final Map<String, Seen> seen = new LinkedHashMap<>();

  public OptimisticBatches(Database database, Kind<R, A, D> kind) {
    this.database = database;
    this.kind = kind;
  }

  /**
   * Answers after the commit, for each request in order. A coupon must be in one batch at a time.
   * The call fails with {@link Lanes#LOCKED} if it is to be made again.
   */
  public Future<List<A>> run(Set<String> couponIds, List<R> requests, boolean mayWait) {
    return BatchFaults.asideIfLocked(new Batch(couponIds, requests, mayWait).run());
  }

  /** Whether the coupon's next batch is likely to be guessed right. */
  synchronized boolean runsSmoothly(String couponId) {
    Seen last = seen.get(couponId);
    return last != null && last.smooth();
  }

  /** Hands over the row of a coupon that {@linkplain #runsSmoothly runs smoothly}. */
  StockRow borrow(String couponId) {
    return requireNonNull(take(couponId)).stock();
  }

  /** Takes a borrowed row back, after all of its guesses were right. */
  void giveBack(StockRow stock) {
    keep(new Seen(stock, 0, 0, true));
  }

  private synchronized @Nullable Seen take(String couponId) {
    return seen.remove(couponId);
  }

  private synchronized void keep(Seen row) {
    seen.put(row.stock().couponId(), row);
    if (seen.size() > MAX_SEEN) {
      seen.remove(seen.keySet().iterator().next());
    }
  }

  /** One batch on its way to a commit. */
  private final class Batch {
    private final Set<String> couponIds;
    private final List<R> requests;
    private final boolean mayWait;
    private final List<StockRow> lastSeen = new ArrayList<>();
    private int batchesThatRead;
    private int contendedBatches;
    private boolean missed;

    Batch(Set<String> couponIds, List<R> requests, boolean mayWait) {
      this.couponIds = couponIds;
      this.requests = requests;
      this.mayWait = mayWait;
      for (String couponId : couponIds) {
        Seen last = take(couponId);
        if (last != null) {
          lastSeen.add(last.stock());
          batchesThatRead = Math.max(batchesThatRead, last.batchesThatRead());
          contendedBatches = Math.max(contendedBatches, last.contendedBatches());
        }
      }
    }

    Future<List<A>> run() {
      if (!kind.mayCommitOptimistically(couponIds, lastSeen, contendedBatches > 0)) {
        return underLocks();
      }
      boolean mayGuess = batchesThatRead == 0 && lastSeen.size() == couponIds.size();
      D guess = mayGuess ? kind.guess(requests, lastSeen) : null;
      return guess != null && guess.successes() == requests.size()
          ? commit(guess)
          : readFresh().compose(this::commit);
    }

    private Future<D> readFresh() {
      return database
          .transact(this::readAndEnd)
          .compose(reading -> database.autoCommit(reading::decide));
    }

    private Future<Reading<D>> readAndEnd(Sql sql) {
      Future<? extends Reading<D>> read = kind.read(sql, requests, lastSeen, Locking.NONE);
      return Future.all(read, sql.commit()).map(both -> read.result());
    }

    private Future<List<A>> commit(D batch) {
      if (batch.needsLock()) {
        return underLocks();
      }
      if (batch.successes() == 0) {
        return succeededFuture(finish(batch));
      }
      return kind.commitIfUnchanged(batch, contendedBatches > 0, mayWait)
          .compose(committed -> committed ? succeededFuture(finish(batch)) : afterMiss());
    }

    private Future<List<A>> afterMiss() {
      missed = true;
      return underLocks();
    }

    /** A batch that fails for its data is halved until the bad request stands alone. */
    private Future<List<A>> underLocks() {
      batchesThatRead = 0;
      return BatchFaults.isolating(
          requests,
          part -> database.transact(sql -> decideAndWrite(sql, part)).map(this::finish),
          (request, cause) -> kind.whenUnstorable(request, cause, mayWait));
    }

    private Future<D> decideAndWrite(Sql sql, List<R> part) {
      return kind.read(sql, part, lastSeen, Locking.waitOrSkip(mayWait))
          .compose(reading -> reading.decide(sql))
          .compose(batch -> Future.all(kind.write(sql, batch), sql.commit()).map(batch));
    }

    private List<A> finish(D batch) {
      if (missed && !batch.knewBuyers()) {
        contendedBatches = CONTENDED_BATCHES;
      }
      int reads = batch.knewBuyers() ? BATCHES_THAT_READ : Math.max(0, batchesThatRead - 1);
      boolean smooth =
          reads == 0
              && contendedBatches == 0
              && !batch.needsLock()
              && batch.successes() == requests.size();
      List<A> answers = kind.answers(batch);
      for (StockRow stock : batch.stocks()) {
        keep(new Seen(stock, reads, Math.max(0, contendedBatches - 1), smooth));
      }
      return answers;
    }
  }
}
