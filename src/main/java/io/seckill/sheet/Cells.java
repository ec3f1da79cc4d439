package io.seckill.sheet;

import static io.seckill.sheet.Mistakes.quote;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import io.seckill.coupon.Json;
import io.seckill.coupon.Rejection;
import java.math.BigInteger;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one cell as people and spreadsheets spell it, or throws a {@link Rejection}. */
final class Cells {
  private static final int MAX_NUMBER = 32;
  private static final Pattern ROUNDED = Pattern.compile("\\d[.,]\\d+[Ee]\\+?\\d+|\\d[Ee]\\+\\d+");
  private static final Pattern DOT_OR_THOUSANDS = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}");

  /** Digits, grouped by one mark or not at all, then perhaps a fraction of zeros. */
  private static final Pattern WHOLE =
      Pattern.compile(
          "\\+?(?<digits>[1-9]\\d{0,2}(?<mark>[,. '’])\\d{3}(?:\\k<mark>\\d{3})*"
              + "|[1-9]\\d?(?:,\\d\\d)+,\\d{3}|\\d+)(?:[.,]00?)?");

  private Cells() {}

  static int whole(String cell, int least, int most) {
    String text = Normalizer.normalize(unrounded(cell), Normalizer.Form.NFKC);
    if (DOT_OR_THOUSANDS.matcher(text).matches()) {
      throw Rejection.invalid(
          quote(cell) + " could be thousands or a fraction: write it without the dot");
    }
    Matcher number = WHOLE.matcher(text);
    if (text.length() <= MAX_NUMBER && number.matches()) {
      BigInteger value =
          new BigInteger(CharMatcher.inRange('0', '9').retainFrom(number.group("digits")));
      if (value.bitLength() < Integer.SIZE
          && value.intValue() >= least
          && value.intValue() <= most) {
        return value.intValue();
      }
    }
    throw Rejection.invalid(quote(cell) + " must be a whole number from " + least + " to " + most);
  }

  /** A spreadsheet shows a long number as 1.23457E+17, and saves only those digits. */
  static String unrounded(String cell) {
    if (ROUNDED.matcher(cell).matches()) {
      throw Rejection.invalid(
          quote(cell)
              + " was rounded by a spreadsheet: format the column as text and fill it again");
    }
    return cell;
  }

  static boolean flag(String cell) {
    return switch (cell.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "y", "1", "是" -> true;
      case "false", "no", "n", "0", "否" -> false;
      default -> throw Rejection.invalid(quote(cell) + " must be yes or no");
    };
  }

  static JsonNode json(String cell) {
    try {
      return Json.MAPPER.readTree(cell);
    } catch (JsonProcessingException | NumberFormatException e) {
      throw Rejection.invalid(quote(cell) + " is not valid JSON");
    }
  }
}
