package io.seckill.coupon;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;

/**
 * Reads RFC 3339 times, to the millisecond. Jackson's own reader also takes numbers, and would
 * guess whether they are seconds or milliseconds.
 */
final class ZonedInstants extends JsonDeserializer<Instant> {
  @Override
  public Instant deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    try {
      OffsetDateTime time = OffsetDateTime.parse(parser.getText());
      if (time.getYear() < 1 || time.getYear() > 9999) {
        return context.reportInputMismatch(Instant.class, "year out of range");
      }
      return time.toInstant().truncatedTo(ChronoUnit.MILLIS);
    } catch (DateTimeParseException e) {
      return context.reportInputMismatch(Instant.class, "not RFC 3339");
    }
  }
}
