package io.seckill.model.coupon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * Names every place that cannot be derived from {@link Terms}, and still lacks one of its fields.
 */
class TermPlacesTest {
  private static final String OPENAPI = "src/main/resources/openapi.yaml";
  private static final String CONSOLE = "src/main/resources/io/seckill/ops/console/";

  /** The form has no input for the token buckets, and a button of its own pauses a sale. */
  private static final Set<String> NOT_IN_THE_FORM = Set.of("limits", "paused");

  private final SoftAssertions places = new SoftAssertions();

  @Test
  void everyFieldIsInTheDescriptionTheConsoleAndTheManual() throws IOException {
    JsonNode schemas =
        new YAMLMapper().readTree(Path.of(OPENAPI).toFile()).at("/components/schemas");
    for (TermField field : TermField.EDITABLE) {
      requireProperty(schemas, "Terms", field);
      if (field.term().shown()) {
        requireProperty(schemas, "Page", field);
      }
      requireText(
          "docs/reference/coupons.md", "`" + field.name() + "`", "the table of a coupon's fields");
    }
    for (TermField field : TermField.FLAT) {
      String column = field.column();
      if (!NOT_IN_THE_FORM.contains(column)) {
        requireText(CONSOLE + "dialogs/coupon-form.js", '"' + column + '"', "an input");
      }
      requireText(CONSOLE + "words/en.js", "\"field." + column + '"', "a label");
      requireText(CONSOLE + "words/zh.js", "\"field." + column + '"', "a label");
      requireText("docs/reference/spreadsheets.md", "`" + column + "`", "the table of columns");
      if (field.flag() != null) {
        requireText("docs/reference/commands.md", "`" + field.flag(), "the table of flags");
      }
    }
    places.assertAll();
  }

  private void requireProperty(JsonNode schemas, String schema, TermField field) {
    if (!schemas.path(schema).path("properties").has(field.name())) {
      places.fail("%s needs %s in the schema %s", OPENAPI, field.name(), schema);
    }
  }

  private void requireText(String file, String text, String where) throws IOException {
    if (!Files.readString(Path.of(file)).contains(text)) {
      places.fail("%s needs %s (%s)", file, text, where);
    }
  }
}
