package io.seckill.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A child process that gets none of this one's SECKILL_ variables. */
record Program(Process process, Path log) implements AutoCloseable {

  static Program start(Path folder, Map<String, String> env, String... command) throws IOException {
    Path log = Files.createTempFile(folder, "output", ".log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("SECKILL_"));
    builder.environment().putAll(env);
    return new Program(builder.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
  }

  /** Its output. It must succeed. */
  static String run(Path folder, Map<String, String> env, String... command) throws Exception {
    try (Program program = start(folder, env, command)) {
      assertThat(program.process.waitFor(3, TimeUnit.MINUTES)).as(program.output()).isTrue();
      assertThat(program.process.exitValue()).as(program.output()).isZero();
      return program.output();
    }
  }

  String output() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
