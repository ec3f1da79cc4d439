package io.seckill.dev;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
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
    Path lock = Disk.folder(root.resolve("target")).resolve(home.getFileName() + ".lock");
    // A new Child would end the build of a run beside this one.
    try (FileChannel file =
        FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      file.lock();
      try (Child build = new Child("Release " + COMMIT, home, "TERM")) {
        build.run(
            List.of("sh", "-c", Disk.resource("release.sh"), "release", root.toString(), COMMIT));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return home.resolve("seckill");
  }
}
