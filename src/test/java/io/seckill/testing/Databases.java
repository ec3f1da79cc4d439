package io.seckill.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.seckill.dev.CannotStart;

/** The databases that the ledger runs on. */
public enum Databases {
  POSTGRESQL,
  MYSQL;

  /** An empty one's URL. MariaDB has no embedded build, so outside CI it may be missing. */
  public String create() {
    if (this == POSTGRESQL) {
      return Servers.postgres().newDatabase();
    }
    try {
      return Servers.mariadb().newDatabase();
    } catch (CannotStart missing) {
      assumeTrue(System.getenv("CI") != null, missing.getMessage());
      throw missing;
    }
  }
}
