package io.seckill.loadtest;

/** The environment variables that loadtest/README.md lists. An empty secret means no JWTs. */
record Options(
    String publicUrl,
    String adminUrl,
    String adminToken,
    String jwtSecret,
    int rate,
    int stock,
    int phaseSeconds,
    int p99Millis) {

  static Options fromEnvironment() {
    return new Options(
        text("PUBLIC_URL", "http://127.0.0.1:8080"),
        text("ADMIN_URL", "http://127.0.0.1:9090"),
        text("ADMIN_TOKEN", "dev"),
        text("JWT_SECRET", ""),
        whole("RATE", "500"),
        whole("STOCK", "1000"),
        whole("PHASE_SECONDS", "10"),
        whole("P99_MS", "1000"));
  }

  private static String text(String name, String otherwise) {
    return System.getenv().getOrDefault(name, otherwise);
  }

  private static int whole(String name, String otherwise) {
    String value = text(name, otherwise);
    if (!value.matches("[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(name + " must be a whole number from 1");
    }
    return Integer.parseInt(value);
  }
}
