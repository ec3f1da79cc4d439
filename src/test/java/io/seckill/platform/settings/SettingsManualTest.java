package io.seckill.platform.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.seckill.app.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsManualTest {
  private static final Path MANUAL = Path.of("docs/reference/settings.md");
  private static final String MARK = "-Dtest=SettingsManualTest -Dregenerate -->\n";

  private record Row(Key key, String preset, String doc) {
    String text() {
      return "| `%s` | `%s` | %s | %s |\n".formatted(key.path(), key.variable(), preset, doc);
    }
  }

  @Test
  void theManualListsEverySettingAsTheRecordsDeclareIt() throws IOException {
    String manual = Files.readString(MANUAL);
    StringBuilder expected = new StringBuilder(manual.substring(0, manual.indexOf(MARK)) + MARK);
    expected.append("\n| Setting | Variable | Default | Meaning |\n| --- | --- | --- | --- |\n");
    rows().forEach(row -> expected.append(row.text()));
    if (System.getProperty("regenerate") != null) {
      Files.writeString(MANUAL, expected);
    }

    assertThat(MANUAL)
        .as("run mvn -Dquick test -Dtest=SettingsManualTest -Dregenerate")
        .content()
        .isEqualTo(expected.toString());
  }

  @Test
  void everySettingIsExplainedAndHasAVariableOfItsOwn() {
    assertThat(rows()).allSatisfy(row -> assertThat(row.doc()).as(row.key().path()).isNotBlank());
    assertThat(rows()).extracting(row -> row.key().variable()).doesNotHaveDuplicates();
  }

  @Test
  void theFileThatShipsLoadsWithoutAWarning() {
    List<String> warnings = new ArrayList<>();

    Settings shipped =
        SettingsLoader.load(Settings.class, Path.of("conf/seckill.yaml"), Map.of(), warnings::add);

    assertThat(shipped.http().port()).isEqualTo(8080);
    assertThat(warnings).isEmpty();
  }

  private static List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    section(Settings.class, Key.ROOT, Layers.NONE, "", rows);
    return rows;
  }

  /** A record without annotations of its own, such as a rate, takes its parent's line. */
  private static void section(Class<?> type, Key key, Layers presets, String doc, List<Row> rows) {
    for (Field field : Field.of(type)) {
      Key own = key.field(field.name());
      Layers layers = field.layersIn(presets);
      String line = field.doc().isEmpty() ? doc : field.doc();
      if (!field.map()) {
        entry(field, own, layers, line, rows);
        continue;
      }
      for (String name : layers.names(own)) {
        entry(field, own.entry(name), layers.child(name), line, rows);
      }
      entry(field, own.entry("NAME"), Layers.NONE, line, rows);
    }
  }

  private static void entry(Field field, Key key, Layers layers, String doc, List<Row> rows) {
    if (field.section()) {
      section(field.type(), key, layers, doc, rows);
      return;
    }
    String preset =
        layers.nodes().isEmpty() ? "" : "`" + ((Node.Text) layers.nodes().get(0)).text() + "`";
    rows.add(new Row(key, preset, field.secret() ? doc + " A secret." : doc));
  }
}
