package io.seckill.ledger.settle;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.seckill.ledger.claims.ClaimRules;
import io.seckill.ledger.settle.Settlement.Request;
import io.seckill.ledger.stock.CodeSupply.Window;
import io.seckill.ledger.stock.StockRow;
import io.seckill.platform.async.Lanes;
import io.seckill.platform.sql.Sql;
import io.seckill.platform.sql.SqlRow;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Reads the uploaded codes that come next. Their units never restock, so a coupon's count of units
 * sold is the number of its next code. Codes can therefore be read ahead without a lock, and
 * nothing is reserved that a crash could lose.
 *
 * <p>A number's code changes only when codes are withdrawn, which raises the coupon's version. So
 * codes are kept under the version of the row that they were read for, and a claim commits only
 * while the coupon still has that version. While other gateways sell too, the commit may
 * {@linkplain io.seckill.ledger.claims.PickedCodes pick other codes} than these.
 */
public final class UploadedCodes {
  private record Key(long pool, long couponVersion) {
    static Key of(StockRow stock) {
      return new Key(stock.codes().pool(), stock.couponVersion());
    }
  }

  /** One read serves about this many batches. */
  private static final int BATCHES_AHEAD = 32;

  private static final int MAX_AHEAD = 4096;
  private static final int MAX_KEPT = 200_000;

  private final Cache<Key, Window> windows =
      Caffeine.newBuilder()
          .maximumWeight(MAX_KEPT)
          .<Key, Window>weigher((key, window) -> 1 + window.size())
          .expireAfterAccess(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .build();

  /**
   * Lets {@link ClaimRules} confirm up to {@code units} more on this row. For a coupon without
   * uploaded codes it sends nothing.
   */
  public static Future<?> read(Sql sql, StockRow stock, long units) {
    return stock.codes().uploaded() ? window(sql, stock, units) : succeededFuture();
  }

  private static Future<Window> window(Sql sql, StockRow stock, long units) {
    int first = stock.sold();
    return sql.select(
            "SELECT code FROM uploaded_codes WHERE pool = ? AND number >= ? AND number < ? ORDER BY pool, number",
            SqlRow::text,
            stock.codes().pool(),
            first,
            first + (int) Math.min(units, stock.remaining()))
        .map(
            codes -> {
              Window read = new Window(first, codes);
              stock.codes().use(read);
              return read;
            });
  }

  /** Gives the rows the codes that these requests may need, and answers whether it had them all. */
  boolean lend(Collection<StockRow> stocks, List<Request> requests) {
    return stocks.stream().allMatch(stock -> lend(stock, requests));
  }

  private boolean lend(StockRow stock, List<Request> requests) {
    if (!stock.codes().uploaded() || stock.remaining() == 0) {
      return true;
    }
    Window kept = windows.getIfPresent(Key.of(stock));
    if (kept == null || !kept.covers(stock.sold(), units(stock, requests))) {
      return false;
    }
    stock.codes().use(kept);
    return true;
  }

  /** As {@link #lend}, and reads those that it lacks. */
  Future<?> lendOrRead(Sql sql, Collection<StockRow> stocks, List<Request> requests) {
    List<Future<?>> reads = new ArrayList<>();
    for (StockRow stock : stocks) {
      if (!lend(stock, requests)) {
        int units = units(stock, requests);
        reads.add(
            window(sql, stock, units + Math.min(MAX_AHEAD, (long) BATCHES_AHEAD * units))
                .compose(window -> keep(sql, stock, window, units)));
      }
    }
    return Future.all(reads);
  }

  /**
   * Too few codes mean that some were withdrawn since the row was read, so the batch goes again.
   */
  private Future<?> keep(Sql sql, StockRow stock, Window window, int units) {
    if (window.covers(stock.sold(), units)) {
      windows.put(Key.of(stock), window);
      return succeededFuture();
    }
    return sql.select(
            "SELECT 1 FROM stocks WHERE coupon_id = ? AND coupon_version = ?",
            SqlRow::integer,
            stock.couponId(),
            stock.couponVersion())
        .compose(same -> same.isEmpty() ? failedFuture(Lanes.LOCKED) : succeededFuture());
  }

  /** The most that the requests can win of this coupon. */
  private static int units(StockRow stock, List<Request> requests) {
    int units = 0;
    for (Request request : requests) {
      if (request.couponId().equals(stock.couponId())) {
        units += Math.min(request.ticket().quantity(), stock.rules().perBuyerLimit());
      }
    }
    return Math.min(units, stock.remaining());
  }
}
