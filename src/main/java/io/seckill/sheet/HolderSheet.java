package io.seckill.sheet;

import io.seckill.coupon.Holder;
import io.seckill.coupon.Names;
import io.seckill.coupon.Rejection;
import io.seckill.coupon.Terms;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A file of buyers who hold a coupon from an earlier system. */
public final class HolderSheet {
  private static final Columns COLUMNS =
      new Columns(
          "buyerId buyer userId user 用户ID 买家ID 会员ID 用户 买家",
          "quantity qty 数量 领取数量",
          "claimedAt 领取时间");

  private static final Pattern SUM = Pattern.compile("(?i)((grand |sub)?total|sum|合计|总计|小计)[:：]?");

  private HolderSheet() {}

  /** Returns every holder, or throws {@link BadSheet}. */
  public static List<Holder> read(byte[] file, SheetOptions options, int maxRows) {
    Times times = new Times(options);
    Mistakes mistakes = new Mistakes();
    Map<String, Long> rowByBuyer = new HashMap<>();
    List<Holder> holders = new ArrayList<>();
    Sheet.read(
        file,
        options.encoding(),
        COLUMNS,
        maxRows,
        mistakes,
        row -> {
          String buyerId = row.read("buyerId", HolderSheet::buyerId);
          Long first = buyerId == null ? null : rowByBuyer.putIfAbsent(buyerId, row.number());
          if (buyerId != null && first != null) {
            row.reject("buyerId", Mistakes.quote(buyerId) + " is also in row " + first);
          }
          Integer quantity =
              row.read(
                  "quantity",
                  cell -> cell.isEmpty() ? null : Cells.whole(cell, 1, Terms.MAX_UNITS));
          Instant claimedAt =
              row.read("claimedAt", cell -> cell.isEmpty() ? null : times.start(cell));
          if (buyerId != null) {
            holders.add(new Holder(buyerId, quantity, claimedAt));
          }
        });
    mistakes.throwIfAny();
    return holders;
  }

  private static String buyerId(String cell) {
    if (SUM.matcher(cell).matches()) {
      throw Rejection.invalid(Mistakes.quote(cell) + " looks like a row of totals: delete it");
    }
    return Names.opaque("buyerId", Cells.unrounded(cell));
  }
}
