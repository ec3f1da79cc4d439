package io.seckill.drill;

import io.seckill.dev.Disk;
import io.seckill.dev.PostgresServer;
import io.seckill.dev.PostgresStandby;
import io.seckill.dev.ProxiedKafka;
import io.seckill.dev.Release;
import io.seckill.dev.SqlServer;
import io.seckill.dev.Together;
import io.seckill.drill.Drill.Outcome;
import io.seckill.redis.RedisSettings.Mode;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs drills, those on one arrangement of Redis together, so that gateways start seldom. */
final class Series {
  private final Path dir;
  private final SqlServer database;
  private final ProxiedKafka kafka;
  private final Drill.Bounds bounds;
  private final Context loop;

  private Series(
      Path dir, SqlServer database, ProxiedKafka kafka, Drill.Bounds bounds, Context loop) {
    this.dir = dir;
    this.database = database;
    this.kafka = kafka;
    this.bounds = bounds;
    this.loop = loop;
  }

  static void run(
      Path dir,
      SqlServer database,
      Drill.Bounds bounds,
      List<Plan> plans,
      Consumer<Outcome> report) {
    Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    try (ProxiedKafka kafka = new ProxiedKafka(dir.resolve("kafka"), Rig.GATEWAYS)) {
      Together.run(List.<Runnable>of(database::start, kafka.broker::start));
      Series series = new Series(dir, database, kafka, bounds, vertx.getOrCreateContext());
      List<Plan> sharing = plans.stream().filter(plan -> !plan.fault().needsOwnRig()).toList();
      for (Mode mode : Mode.values()) {
        List<Plan> own = sharing.stream().filter(plan -> plan.mode() == mode).toList();
        if (!own.isEmpty()) {
          series.together(mode, own, report);
        }
      }
      plans.stream()
          .filter(plan -> plan.fault().needsOwnRig())
          .map(series::alone)
          .forEachOrdered(report);
    } finally {
      Drill.await(vertx.close());
    }
  }

  private void together(Mode mode, List<Plan> plans, Consumer<Outcome> report) {
    Path own = dir.resolve(mode.name().toLowerCase(Locale.ROOT));
    try (Rig rig = new Rig(own, mode, database, null, kafka)) {
      rig.start();
      try (Records records = new Records(rig)) {
        plans.forEach(plan -> report.accept(drill(plan, rig, records)));
      }
    }
  }

  private Outcome alone(Plan plan) {
    Path own = dir.resolve("seed-" + plan.seed());
    Outcome outcome =
        plan.fault().needsStandby() ? withStandby(plan, own) : alone(plan, own, database, null);
    if (outcome.violations().isEmpty()) {
      Disk.delete(own);
    }
    return outcome;
  }

  private Outcome alone(Plan plan, Path own, SqlServer ledger, @Nullable PostgresStandby standby) {
    try (Rig rig = new Rig(own, plan.mode(), ledger, standby, kafka)) {
      if (plan.fault() == Fault.ROLLING_UPGRADE) {
        Path launcher = Release.launcher();
        rig.gateways.forEach(gateway -> gateway.useRelease(launcher));
      }
      rig.start();
      try (Records records = new Records(rig)) {
        return drill(plan, rig, records);
      }
    }
  }

  private Outcome withStandby(Plan plan, Path own) {
    try (PostgresServer primary = new PostgresServer(own.resolve("primary"));
        PostgresStandby standby = PostgresStandby.start(own.resolve("standby"), primary)) {
      return alone(plan, own, primary, standby);
    }
  }

  private Outcome drill(Plan plan, Rig rig, Records records) {
    try {
      for (int n = 0; n < Rig.GATEWAYS; n++) {
        rig.gateways.get(n).vary(n == 0 ? SkewedClock.env(plan.fault().skew()) : Map.of());
      }
      return plan.fault().strikesDraw()
          ? new DrawDrill(plan, rig, records, loop).run()
          : new Drill(plan, rig, records, loop, bounds).run();
    } catch (RuntimeException e) {
      throw new IllegalStateException(plan + " could not be finished: " + e, e);
    }
  }
}
