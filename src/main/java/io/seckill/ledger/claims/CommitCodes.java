package io.seckill.ledger.claims;

import io.seckill.ledger.claims.NewClaims.OfCoupon;
import io.seckill.model.claim.StoredClaim;
import io.seckill.platform.sql.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a {@link PostgresCommit} that depend on where its claims' codes come from. By
 * default each claim keeps the codes that it was decided with. With {@link PickedCodes}, the
 * statement picks the codes instead.
 */
interface CommitCodes {
  CommitCodes AS_DECIDED = new CommitCodes() {};

  /** The claims to write the events from. */
  default List<StoredClaim> forEvents(List<StoredClaim> claims) {
    return claims;
  }

  /** The count of units sold that a coupon with uploaded codes must have; null if any will do. */
  default @Nullable Integer requiredSold(OfCoupon coupon) {
    return coupon.soldBefore;
  }

  /** More values for the update of the coupon's row to return. Adds their arguments to the list. */
  default String alsoReturned(OfCoupon coupon, List<@Nullable Object> args) {
    return "";
  }

  /** The query for a table's new rows, from a select list of the rows as they were decided. */
  default String newRows(Table table, String selectList) {
    return "SELECT " + selectList + " FROM passed";
  }

  /** The statement's last query. It gives text, and has a row only if the check held. */
  default String answer() {
    return "SELECT '' FROM passed";
  }

  /** Takes that answer once the claims are written. */
  default void written(NewClaims wins, List<String> answer) {}
}
