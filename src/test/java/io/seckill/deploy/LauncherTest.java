package io.seckill.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With {@code -version} the JVM ends before it loads a class, so an empty jar will do. */
class LauncherTest {
  @TempDir Path folder;
  private Path launcher;

  @BeforeEach
  void install() throws IOException {
    launcher = Files.createDirectory(folder.resolve("bin")).resolve("seckill");
    Files.copy(Path.of("build/bin/seckill"), launcher, StandardCopyOption.COPY_ATTRIBUTES);
    Path jar = Files.createDirectory(folder.resolve("lib")).resolve("seckill.jar");
    Files.copy(Path.of("build/bin/jvm-options.sh"), jar.resolveSibling("jvm-options.sh"));
    new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
  }

  @ParameterizedTest
  @CsvSource({
    "JAVA_OPTS, '', 512, Parallel",
    "JAVA_OPTS, -Xms1g, 1024, Parallel",
    "JAVA_OPTS, -XX:InitialHeapSize=805306368, 768, Parallel",
    "JAVA_TOOL_OPTIONS, -Xms640M, 640, Parallel",
    "JAVA_OPTS, -Xmx256m, 256, Parallel",
    "JAVA_OPTS, -Xms1g -Xmx1g -XX:+UseG1GC, 1024, G1",
    "JAVA_OPTS, -XX:MaxRAM=2g -XX:MaxRAMPercentage=50, 1024, Parallel",
    "JAVA_TOOL_OPTIONS, -Xms1g -Xmx1g, 1024, Parallel",
    "JDK_JAVA_OPTIONS, -Xmx256m -XX:+UseSerialGC, 256, Serial"
  })
  void theUsersHeapAndCollectorWin(String variable, String options, long megabytes, String gc)
      throws Exception {
    Map<String, String> env = new HashMap<>(Map.of(variable, options));
    env.put("JAVA_HOME", System.getProperty("java.home"));
    env.merge("JAVA_OPTS", " -XX:+PrintCommandLineFlags -version", String::concat);

    assertThat(Program.run(folder, env, launcher.toString(), "serve"))
        .contains(
            "-XX:InitialHeapSize=" + (megabytes << 20),
            "-XX:MaxHeapSize=" + (megabytes << 20),
            "-XX:+Use" + gc + "GC");
  }

  @Test
  void anArchiveFromARunThatNeverServedIsNotUsed() throws Exception {
    assertThat(flags("-Xshare:off")).doesNotContain("Archive");
    assertThat(flags("")).contains("-XX:ArchiveClassesAtExit=");
    assertThat(flags("")).contains("-XX:ArchiveClassesAtExit=").doesNotContain("SharedArchiveFile");
  }

  private String flags(String options) throws Exception {
    Map<String, String> env =
        Map.of(
            "JAVA_HOME",
            System.getProperty("java.home"),
            "JAVA_OPTS",
            options + " -XX:+PrintCommandLineFlags -version");
    return Program.run(folder, env, launcher.toString(), "serve");
  }
}
