package io.seckill.dev;

import java.nio.file.Path;
import java.util.List;

/** Release 0.1.0, built from this repository's history into {@code target}. */
public final class Release {
  private static final String COMMIT = "182b8fb";

  private Release() {}

  /** Builds it unless that is done, and answers its launcher. */
  public static Path launcher() {
    Programs.require("git", "building release " + COMMIT);
    Path root = Path.of(System.getProperty("seckill.home", "")).toAbsolutePath();
    Path home = root.resolve("target/release-" + COMMIT);
    try (Child build = new Child("Release " + COMMIT, home, "TERM")) {
      build.run(
          List.of("sh", "-c", Disk.resource("release.sh"), "release", root.toString(), COMMIT));
    }
    return home.resolve("seckill");
  }
}
