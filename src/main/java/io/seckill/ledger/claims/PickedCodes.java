package io.seckill.ledger.claims;

import com.google.common.collect.Lists;
import io.seckill.ledger.claims.NewClaims.OfCoupon;
import io.seckill.ledger.stock.StockRow;
import io.seckill.model.claim.StoredClaim;
import io.seckill.platform.sql.Dialect;
import io.seckill.platform.sql.Postgres;
import io.seckill.platform.sql.Table;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lets a {@link PostgresCommit} pick its claims' uploaded codes itself.
 *
 * <p>A gateway cannot foresee a coupon's next codes while other gateways sell that coupon too. To
 * read them under the lock, it would have to hold the lock for a round trip. So the statement reads
 * them once it has the lock, writes them wherever a claim's code is stored, and returns them.
 */
public final class PickedCodes implements CommitCodes {
  static final CommitCodes BY_THE_STATEMENT = new PickedCodes();

  /**
   * The codes of the units that the update has just sold, and their digests. Both question marks
   * take the count of those units.
   */
  private static final String RETURNED =
      """
      , ARRAY(SELECT code %1$s) AS picks, ARRAY(SELECT digest %1$s) AS digests"""
          .formatted(
              "FROM uploaded_codes WHERE pool = code_pool AND number >= sold - ? AND number < sold"
                  + " ORDER BY pool, number");

  /** Marks the place of a code in an event. No id or code has a control character. */
  private static final char SLOT = '\u0002';

  /** Escapes each %, turns each slot into {@code %N$s}, and has format() fill in the Nth code. */
  private static final String BODY_WITH_CODES =
      "format(replace(replace(body, '%', '%%'), chr(" + (int) SLOT + "), '%'), VARIADIC picks)";

  /**
   * By table, the columns that are computed from the picks. The claims are numbered on from {@code
   * made}, and their codes' rows are in the same order. If a code is missing, its digest is NULL,
   * which fails the whole statement.
   */
  private static final Map<String, Map<String, String>> COMPUTED =
      Map.of(
          "claims", Map.of("codes", "picks[number - made]"),
          "given_codes", Map.of("digest", "digests[row_number() OVER ()]"),
          "event_log",
              Map.of("body", BODY_WITH_CODES, "body_length", "length(" + BODY_WITH_CODES + ")"));

  private PickedCodes() {}

  /** Whether a batch on these coupons can have its codes picked. Each claim must take one code. */
  public static boolean possible(Dialect dialect, Collection<StockRow> stocks) {
    return dialect instanceof Postgres
        && stocks.size() == 1
        && stocks.stream()
            .allMatch(stock -> stock.codes().uploaded() && stock.rules().perBuyerLimit() == 1);
  }

  /** Each claim has a slot in place of its code. */
  @Override
  public List<StoredClaim> forEvents(List<StoredClaim> claims) {
    return IntStream.range(0, claims.size())
        .mapToObj(index -> claims.get(index).withCode("" + SLOT + (index + 1) + "$s"))
        .toList();
  }

  @Override
  public @Nullable Integer requiredSold(OfCoupon coupon) {
    return null;
  }

  @Override
  public String alsoReturned(OfCoupon coupon, List<@Nullable Object> args) {
    Collections.addAll(args, coupon.units, coupon.units);
    return RETURNED;
  }

  @Override
  public String newRows(Table table, String selectList) {
    Map<String, String> computed = COMPUTED.getOrDefault(table.name(), Map.of());
    List<String> columns =
        Lists.transform(table.columns(), name -> computed.getOrDefault(name, name));
    return "SELECT %s FROM passed, LATERAL (SELECT %s) given (%s)"
        .formatted(String.join(", ", columns), selectList, table.columnList());
  }

  @Override
  public String answer() {
    return "SELECT unnest(picks) FROM passed";
  }

  @Override
  public void written(NewClaims wins, List<String> answer) {
    wins.replaceCodes(answer);
  }
}
