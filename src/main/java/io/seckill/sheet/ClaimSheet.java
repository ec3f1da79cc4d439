package io.seckill.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.seckill.coupon.Claim;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/** Writes claims as CSV, a page at a time, for spreadsheets and scripts alike. */
public final class ClaimSheet {
  /** Excel reads a file as UTF-8 only if it starts with a byte order mark. */
  private static final String HEADER =
      "\uFEFFid,couponId,buyerId,quantity,status,claimedAt,expiresAt,orderId,redeemedAt\r\n";

  /**
   * Where a formula could start: at the start of a cell, or after a semicolon, since Excel splits
   * there in much of Europe. An apostrophe counts too, so that the escape can be undone.
   */
  private static final Pattern FORMULA =
      Pattern.compile("(?:^|(?<=;))(?=[\\s\\p{Z}\"]*[-=+@＝＋－＠'])");

  private static final CharMatcher RISKY = CharMatcher.anyOf("-=+@＝＋－＠'");

  private ClaimSheet() {}

  public static byte[] header() {
    return HEADER.getBytes(UTF_8);
  }

  public static byte[] rows(List<Claim> claims) {
    StringBuilder text = new StringBuilder();
    try {
      for (Claim claim : claims) {
        CSVFormat.RFC4180.printRecord(
            text,
            claim.id(),
            inert(claim.couponId()),
            inert(claim.buyerId()),
            claim.quantity(),
            claim.status().text(),
            claim.claimedAt(),
            claim.expiresAt(),
            inert(claim.orderId()),
            claim.redeemedAt());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString().getBytes(UTF_8);
  }

  private static @Nullable String inert(@Nullable String text) {
    return text == null || RISKY.matchesNoneOf(text) ? text : FORMULA.matcher(text).replaceAll("'");
  }
}
