package io.seckill.eligibility.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Ascii;
import io.seckill.ledger.stock.IndexPart;
import io.seckill.platform.sql.Database;
import io.seckill.platform.sql.Postgres;
import io.seckill.platform.sql.SqlRow;
import io.vertx.core.Future;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds a buyer whose id differs from a given one only in the case of its letters A to Z. No index
 * ignores case, and scanning all claims is too slow. So the search repeats two steps. It asks the
 * index of buyers for the first stored id at or after a spelling. If that id is no match, it moves
 * on to the first spelling that sorts after it. It takes about one seek for each letter that stored
 * ids share with the given one.
 */
public final class Spellings {
  private static final int MAX_SEEKS = 256;

  private static final String POSTGRES =
      """
      SELECT buyer_id FROM generate_series(0, %s) o_part,
        LATERAL (SELECT buyer_id FROM claims WHERE %s = o_part AND buyer_id >= ? ORDER BY buyer_id LIMIT 1) firsts
      ORDER BY buyer_id LIMIT 1"""
          .formatted(IndexPart.COUNT - 1, IndexPart.OF_ROW);

  private final Database database;
  private final String seek;

  public Spellings(Database database) {
    this.database = database;
    seek =
        database.dialect() instanceof Postgres
            ? POSTGRES
            : "SELECT buyer_id FROM claims"
                + database.dialect().forceIndex("one_claim_per_key")
                + " WHERE buyer_id >= ? ORDER BY buyer_id LIMIT 1";
  }

  /**
   * Returns another spelling of an id that has no claim itself. An id without letters costs no
   * statement.
   */
  public Future<Optional<String>> other(String buyerId) {
    String first = Ascii.toUpperCase(buyerId);
    return from(first.equals(Ascii.toLowerCase(buyerId)) ? null : first, MAX_SEEKS)
        .map(found -> found.filter(stored -> !stored.equals(buyerId)));
  }

  private Future<Optional<String>> from(@Nullable String spelling, int seeksLeft) {
    if (spelling == null || seeksLeft == 0) {
      return succeededFuture(Optional.empty());
    }
    return database
        .autoCommit(sql -> sql.select(seek, SqlRow::text, spelling))
        .compose(
            found ->
                found.isEmpty() || Ascii.equalsIgnoreCase(found.get(0), spelling)
                    ? succeededFuture(found.stream().findFirst())
                    : from(firstAfter(found.get(0), spelling), seeksLeft - 1));
  }

  /** The first spelling of {@code id} that sorts after {@code stored}, or null if there is none. */
  static @Nullable String firstAfter(String stored, String id) {
    int[] bound = stored.codePoints().toArray();
    int[] upper = Ascii.toUpperCase(id).codePoints().toArray();
    int[] lower = Ascii.toLowerCase(id).codePoints().toArray();
    int shared = 0;
    while (shared < Math.min(bound.length, upper.length)
        && (bound[shared] == upper[shared] || bound[shared] == lower[shared])) {
      shared++;
    }
    // The next spelling shares the longest possible prefix with the stored id. Its next letter is
    // greater, and the rest is in upper case, which sorts first.
    for (int at = Math.min(shared, upper.length - 1); at >= 0; at--) {
      int toBeat = at < bound.length ? bound[at] : -1;
      if (lower[at] > toBeat) {
        return new String(bound, 0, at)
            + Character.toString(upper[at] > toBeat ? upper[at] : lower[at])
            + new String(upper, at + 1, upper.length - at - 1);
      }
    }
    return null;
  }
}
