package io.seckill.ledger;

import io.seckill.ledger.schema.Migrations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A release that has one more migration than this build. */
public final class LaterRelease {
  private LaterRelease() {}

  /** {@code folder} is an empty one, for the migration's file. */
  public static void migrate(String url, Path folder, String script) throws IOException {
    Files.writeString(folder.resolve("V" + (Migrations.VERSION + 1) + "__later.sql"), script + ";");
    String own = "classpath:io/seckill/ledger/" + Jdbc.host(url).dialect().name();
    Jdbc.flyway(url).locations(own, "filesystem:" + folder).load().migrate();
  }
}
