package io.seckill.ops.check;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.seckill.ops.store.WriteProbe;
import io.seckill.platform.problem.Message;
import io.seckill.platform.redis.Redis;
import io.seckill.platform.redis.RedisError;
import io.seckill.platform.redis.Script;
import io.seckill.platform.sql.Database;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Proves that a server takes the writes of a sale, and leaves nothing behind. Each method returns
 * what stands in the way, if anything does, and fails if the server does not answer.
 */
public final class Writes {
  static final String SALES_GO_ON = "Sales go on meanwhile: the ledger decides them.";

  private static final Script PROBE = Script.load(Writes.class, "probe.lua");

  private Writes() {}

  public static Future<Optional<Finding>> toLedger(Database database) {
    return new WriteProbe(database).write().map(found -> found.map(Writes::finding));
  }

  /** On a cluster, the probes' keys are spread evenly over the slots. */
  public static Future<Optional<Finding>> toRedis(Redis redis, int probesPerPrimary) {
    int probes = redis.primaries() == 1 ? 1 : redis.primaries() * probesPerPrimary;
    List<Future<Optional<Finding>>> each =
        IntStream.range(0, probes)
            .mapToObj(shard -> probe(redis, redis.key("check", shard, "probe")))
            .toList();
    return Future.all(each)
        .map(all -> each.stream().flatMap(one -> one.result().stream()).findFirst());
  }

  /** A script runs by EVALSHA, but after a restart Redis learns it by EVAL: both must work. */
  private static Future<Optional<Finding>> probe(Redis redis, String key) {
    return redis
        .send(key, Request.cmd(Command.EVAL).arg("return 0").arg(1).arg(key))
        .compose(allowed -> redis.run(PROBE, List.of(key), args -> {}))
        .map(reply -> read(requireNonNull(reply)))
        .recover(
            cause ->
                cause instanceof RedisError
                    ? succeededFuture(Optional.of(refusal("a script", "" + cause.getMessage())))
                    : failedFuture(cause));
  }

  private static Optional<Finding> read(Response reply) {
    if (reply.size() == 0) {
      return Optional.empty();
    }
    String commands = reply.stream().skip(1).map(Response::toString).collect(joining(", "));
    return Optional.of(refusal(commands + " in a script", reply.get(0).toString()));
  }

  /** Inside a script, the wording of an ACL's refusal differs from one version to the next. */
  private static Finding refusal(String what, String error) {
    Message detail = Message.of("redis_refuses", "It refuses {what}: {cause}", what, error);
    if (error.contains("OOM ")) {
      return Finding.fail(
          "redis", Fault.REDIS_FULL, detail, "Raise maxmemory, or free memory. " + SALES_GO_ON);
    }
    if (error.contains("NOPERM") || error.contains("ACL") || error.contains("The user executing")) {
      return Finding.fail(
          "redis",
          Fault.REDIS_DENIED,
          detail,
          "Give its user the ACL in docs/operations/redis.md. " + SALES_GO_ON);
    }
    return Finding.fail(
        "redis",
        Fault.REDIS_WRITE_FAILED,
        detail,
        "Point redis.url at a primary that runs scripts, and read its log. " + SALES_GO_ON);
  }

  static Finding finding(WriteProbe.Obstacle obstacle) {
    return switch (obstacle.cause()) {
      case DENIED -> ledger(obstacle, Fault.LEDGER_DENIED, "Grant that to the gateway's user.");
      case READ_ONLY ->
          ledger(
              obstacle,
              Fault.LEDGER_READ_ONLY,
              "Make the database writable, or point database.url at the primary.");
      case COMMIT_STALLED ->
          ledger(
              obstacle,
              Fault.LEDGER_COMMIT_STALLED,
              "Look for a synchronous standby that is away, or a stalled disk.");
      case BINLOG_FORMAT ->
          ledger(
              obstacle,
              Fault.LEDGER_BINLOG_FORMAT,
              "Set binlog_format to ROW or MIXED: InnoDB cannot log statements at READ COMMITTED.");
      case ENCODING ->
          ledger(
              obstacle,
              Fault.LEDGER_ENCODING,
              "Move to a database with ENCODING 'UTF8': this one refuses some ids and titles.");
      case OTHER -> ledger(obstacle, Fault.LEDGER_WRITE_FAILED, "Read the database's log.");
    };
  }

  private static Finding ledger(WriteProbe.Obstacle obstacle, Fault fault, String advice) {
    return Finding.fail(
        "ledger", fault, Message.of("ledger_refuses", "{cause}", obstacle.detail()), advice);
  }
}
