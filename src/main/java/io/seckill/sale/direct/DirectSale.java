package io.seckill.sale.direct;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.seckill.ledger.claims.ClaimReads;
import io.seckill.model.claim.Claim;
import io.seckill.model.claim.Decision;
import io.seckill.platform.async.Batcher;
import io.seckill.platform.problem.ErrorCode;
import io.seckill.platform.problem.Rejection;
import io.seckill.sale.gate.Attempt;
import io.seckill.sale.gate.ClaimRequest;
import io.seckill.sale.gate.EpochLease;
import io.seckill.sale.gate.Gate;
import io.seckill.sale.gate.Outcome;
import io.seckill.sale.gate.SaleDependencies;
import io.seckill.sale.shelf.Shard;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sells a coupon without its shelf: a gate, and batches that the ledger decides by itself. */
public final class DirectSale {
  /**
   * A batch holds what one turn of the event loop gathered. It does not wait for the batch before
   * it, since the ledger has a bounded queue of its own. Batches are spaced only while nobody wins,
   * so that repeats and refusals cost few statements.
   */
  private static final Batcher.Bounds BATCHES = new Batcher.Bounds(2048, 20_000, 50);

  /**
   * Batches are spaced once nobody has won for this long. It is short, because until then each
   * retry or refusal may cost a read of its own.
   */
  private static final long IDLE_AFTER_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  /** Winners count as asking again for this long after the last of their retries. */
  private static final long RETRYING_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Other coupons share the look-ups, so a request waits no longer than this for its own. */
  private static final long LOOK_UP_MILLIS = 400;

  /**
   * A direct request is never pending. A batch that takes longer gets 503, and a retry finds any
   * win.
   */
  private static final long TIMEOUT_MILLIS = 2000;

  private final String couponId;
  private final SaleDependencies parts;
  private final EpochLease lease;
  private final Function<Attempt, Future<Outcome>> again;
  private final Gate gate;
  private final Batcher<Attempt, Future<Outcome>> batches;
  private long sellingUntil;
  private long retryingUntil;
  private boolean idle;

  public DirectSale(
      String couponId,
      SaleDependencies parts,
      EpochLease lease,
      Function<Attempt, Future<Outcome>> again) {
    this.couponId = couponId;
    this.parts = parts;
    this.lease = lease;
    this.again = again;
    gate = new Gate(this::pollLedger, () -> 0, parts.nanoTime());
    batches = new Batcher<>(parts.loop(), BATCHES, attempts -> succeededFuture(sell(attempts)));
    batches.spaceOnlyWhile(() -> idle);
    sellingUntil = parts.now();
    retryingUntil = sellingUntil;
  }

  public @Nullable ErrorCode refusal(int fingerprint, int quantity, long now) {
    return gate.refusal(fingerprint, quantity, now);
  }

  /** Asks for the gate's lease, which the ledger gives only while the sale is closed. */
  public void renewGate() {
    gate.renew(parts.now());
  }

  /**
   * While nobody wins and winners are asking again, a request is first looked up as a retry. The
   * whole instance shares one statement for that, whereas a direct batch costs several statements
   * for each coupon and event loop.
   */
  public Future<Outcome> decide(Attempt attempt) {
    return idle && retryingUntil - parts.now() > 0 ? lookUp(attempt) : inBatch(attempt);
  }

  /**
   * A look-up that finds no retry, fails or is late leaves the request to a direct batch. It also
   * ends the look-ups until the next retry, so that new buyers seldom wait for both.
   */
  private Future<Outcome> lookUp(Attempt attempt) {
    ClaimRequest request = attempt.request();
    ClaimReads.Request lookup = new ClaimReads.Request(request.buyerId(), couponId, request.key());
    return parts
        .failures()
        .repeat()
        .watch(couponId, parts.ledger().claimReads().repeatedBy(lookup))
        .timeout(LOOK_UP_MILLIS, TimeUnit.MILLISECONDS)
        .otherwise(Optional.empty())
        .compose(
            held -> {
              if (held.isEmpty() || held.get().quantity() != request.quantity()) {
                retryingUntil = parts.now();
                return inBatch(attempt);
              }
              countDirect(1);
              return succeededFuture(repeated(attempt, held.get()));
            });
  }

  private Outcome repeated(Attempt attempt, Claim claim) {
    retryingUntil = parts.now() + RETRYING_NANOS;
    return claim.id().equals(attempt.ticket().id())
        ? new Outcome.Won(claim)
        : new Outcome.Repeated(claim);
  }

  private Future<Outcome> inBatch(Attempt attempt) {
    return batches
        .add(attempt)
        .compose(
            outcome -> outcome,
            cause -> parts.failures().direct().watch(couponId, failedFuture(cause)));
  }

  private List<Future<Outcome>> sell(List<Attempt> attempts) {
    countDirect(attempts.size());
    Future<List<Decision>> sent =
        parts
            .stock()
            .sellDirectly(
                couponId,
                attempts.stream().map(Attempt::ticket).toList(),
                Attempt.clearance(attempts))
            .timeout(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
    Future<List<Decision>> decided =
        parts.failures().direct().watch(couponId, sent).onSuccess(this::noteWins);
    return IntStream.range(0, attempts.size())
        .mapToObj(i -> decided.compose(decisions -> answer(attempts.get(i), decisions.get(i))))
        .toList();
  }

  private void noteWins(List<Decision> decisions) {
    long now = parts.now();
    for (Decision decision : decisions) {
      if (decision instanceof Decision.Confirmed || decision instanceof Decision.Opening) {
        sellingUntil = now + IDLE_AFTER_NANOS;
      } else if (decision instanceof Decision.Refused refusal
          && refusal.code() == ErrorCode.SOLD_OUT) {
        sellingUntil = now;
      }
    }
    idle = sellingUntil - now <= 0;
  }

  private Future<Outcome> answer(Attempt attempt, Decision decision) {
    if (decision instanceof Decision.Confirmed win) {
      return succeededFuture(new Outcome.Won(win.storedClaim().claim()));
    }
    if (decision instanceof Decision.Repeated repeat) {
      return succeededFuture(repeated(attempt, repeat.storedClaim().claim()));
    }
    if (decision instanceof Decision.Refused refusal) {
      if (Gate.CLOSED.contains(refusal.code())) {
        renewGate();
      }
      if (refusal.code() == ErrorCode.NOT_FOUND) {
        return failedFuture(Rejection.noSuch("coupon"));
      }
      return refusal.message() != null
          ? failedFuture(new Rejection(refusal.code(), refusal.message()))
          : succeededFuture(new Outcome.Refused(refusal.code()));
    }
    if (decision instanceof Decision.Failed failure) {
      parts.failures().direct().failed(couponId, failure.cause());
      return succeededFuture(new Outcome.Refused(ErrorCode.INTERNAL));
    }
    if (decision instanceof Decision.Outdated) {
      parts.directory().catchUpSoon();
    }
    if (decision instanceof Decision.Opening || decision instanceof Decision.Outdated) {
      attempt.discardTicket();
      return again.apply(attempt);
    }
    Future<?> known =
        parts.stock().directIsForced() ? parts.stock().keepDirect(couponId) : lease.refresh();
    return known.compose(whoDecides -> again.apply(attempt));
  }

  /**
   * Counts requests as a sign of trouble with Redis, unless the coupon's own rules need the ledger.
   */
  private void countDirect(int requests) {
    if (!lease.ledgerOnly()) {
      parts.stock().countDirect(couponId, requests);
    }
  }

  private Future<Optional<Shard.Closed>> pollLedger(long generation, int known) {
    countDirect(0);
    return parts
        .failures()
        .poll()
        .watch(couponId, parts.stock().pollLedger(couponId, generation, known));
  }
}
