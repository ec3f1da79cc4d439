package io.seckill.app;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.seckill.catalog.Catalog;
import io.seckill.catalog.PageRoutes;
import io.seckill.catalog.WalletRoutes;
import io.seckill.catalog.page.PageSources;
import io.seckill.catalog.preheat.Preheat;
import io.seckill.checkout.Expiry;
import io.seckill.checkout.GiveBackRoute;
import io.seckill.checkout.store.Moves;
import io.seckill.coupons.CouponEditor;
import io.seckill.directory.Directory;
import io.seckill.edge.Edge;
import io.seckill.edge.admin.AdminRouter;
import io.seckill.edge.admin.AdminTokens;
import io.seckill.edge.admin.Operators;
import io.seckill.edge.admin.SignInRoutes;
import io.seckill.edge.identity.StaffProvider;
import io.seckill.edge.port.ManagementPort;
import io.seckill.edge.settings.OidcSettings;
import io.seckill.eligibility.ListCache;
import io.seckill.eligibility.captcha.Captcha;
import io.seckill.eligibility.captcha.Passes;
import io.seckill.eligibility.store.CaptchaResponses;
import io.seckill.events.kafka.Kafka;
import io.seckill.events.kafka.Relay;
import io.seckill.events.store.KafkaBacklog;
import io.seckill.events.webhook.Webhooks;
import io.seckill.ledger.Ledger;
import io.seckill.ledger.Trail;
import io.seckill.line.CampaignWalletRoute;
import io.seckill.line.DrawRoutes;
import io.seckill.line.LineRoutes;
import io.seckill.line.LineWorker;
import io.seckill.line.Lines;
import io.seckill.line.PublicDraws;
import io.seckill.line.store.LineStore;
import io.seckill.ops.ServerWatch;
import io.seckill.platform.async.Unhandled;
import io.seckill.platform.http.PlainHttp;
import io.seckill.platform.redis.Redis;
import io.seckill.sale.Answers;
import io.seckill.sale.ClaimRoutes;
import io.seckill.sale.Claims;
import io.seckill.sale.live.Pulse;
import io.seckill.sale.repair.Stock;
import io.seckill.sale.shelf.Shelf;
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The parts of one instance, and the event loops that they run on.
 *
 * <p>One event loop, the core, owns what the instance has one of: the ledger's batches, loading and
 * the background jobs. Each loop of the public port has its own Redis connection, gates and
 * batches. The management port has a loop to itself, so that it answers under any crowd. The relay
 * of events and the webhooks also have their own, so that no commit waits behind them.
 */
final class Wiring {
  /** Opens what an instance keeps its state in. */
  interface Stores {
    Future<Ledger> ledger(Vertx vertx, MeterRegistry metrics);

    Redis redis(Vertx vertx, Context loop);

    /** Called once, before the clients are closed. */
    default Future<Void> leave() {
      return succeededFuture();
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Wiring.class);

  private final Settings settings;
  private final Stores stores;
  private final Vertx vertx;
  private final PrometheusMeterRegistry metrics =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final JvmGcMetrics collector = new JvmGcMetrics();
  private final List<Supplier<Future<Void>>> closers = new CopyOnWriteArrayList<>();
  private volatile @Nullable Core core;
  private volatile int httpPort;

  Wiring(Settings settings, Stores stores) {
    this.settings = settings;
    this.stores = stores;
    // Beside the public loops: the core, the management port, the relay, the webhooks and the
    // consumer of rebuilds.
    vertx =
        Vertx.vertx(
            new VertxOptions()
                .setPreferNativeTransport(true)
                .setEventLoopPoolSize(settings.http().loopCount() + 5));
    List.of(
            collector,
            new JvmMemoryMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics(),
            new Version())
        .forEach(binder -> binder.bindTo(metrics));
  }

  /** Starts all but the management port, and returns the public port. */
  Future<Integer> start() {
    return prepare().compose(done -> listen());
  }

  /** Starts the parts that need no port. */
  Future<?> prepare() {
    return deploy(1, context -> startCore());
  }

  /** Opens the public port, and returns its number. */
  Future<Integer> listen() {
    return deploy(settings.http().loopCount(), this::servePublic).map(done -> httpPort);
  }

  /**
   * Starts the webhooks and the work on lines, opens the management port, and returns its number.
   */
  Future<Integer> startAdmin(AdminTokens tokens, BooleanSupplier ready) {
    Webhooks webhooks = new Webhooks(core().ledger(), settings.events(), settings.webhooks());
    return onOwnLoop(
            () -> {
              new LineWorker(
                      vertx, core().ledger(), core().lines(), settings.draw().beacon(), metrics)
                  .start();
              return webhooks.start(vertx, metrics);
            })
        .compose(started -> onOwnLoop(() -> serveAdmin(tokens, ready, webhooks)));
  }

  Core core() {
    return requireNonNull(core);
  }

  CouponEditor editor() {
    return new CouponEditor(
        vertx,
        core().ledger(),
        settings.draw().beacon().plan(),
        core().stock(),
        core().directory());
  }

  boolean nativeTransport() {
    return vertx.isNativeTransportEnabled();
  }

  private Future<String> deploy(int instances, Function<Context, Future<?>> verticle) {
    return vertx.deployVerticle(
        () -> verticle::apply, new DeploymentOptions().setInstances(instances));
  }

  private <T> Future<T> onOwnLoop(Supplier<Future<T>> start) {
    Promise<T> started = Promise.promise();
    return deploy(1, context -> start.get().onSuccess(started::complete))
        .compose(done -> started.future());
  }

  private Future<?> startCore() {
    Redis redis = openRedis(vertx.getOrCreateContext());
    return stores.ledger(vertx, metrics).compose(ledger -> startOn(ledger, redis));
  }

  private Future<?> startOn(Ledger ledger, Redis redis) {
    closers.add(ledger::close);
    Future<Directory> directory = Directory.start(vertx, ledger, redis, metrics);
    Future<ListCache> lists =
        directory.compose(known -> ListCache.start(vertx, ledger, known, metrics));
    return lists
        .compose(started -> startEvents(ledger))
        .compose(
            kafka ->
                startFeatures(
                    ledger, redis, directory.result(), lists.result(), kafka.orElse(null)));
  }

  private Future<Optional<Kafka>> startEvents(Ledger ledger) {
    if (!settings.kafka().enabled()) {
      return succeededFuture(Optional.empty());
    }
    return onOwnLoop(
        () -> {
          Kafka kafka = new Kafka(vertx, settings.kafka(), metrics);
          closers.add(kafka::close);
          new Relay(vertx, new KafkaBacklog(ledger.database()), kafka, metrics).start();
          return succeededFuture(Optional.of(kafka));
        });
  }

  private Future<?> startFeatures(
      Ledger ledger, Redis redis, Directory directory, ListCache lists, @Nullable Kafka kafka) {
    ServerWatch.start(vertx, "redis", redis::warnings, metrics);
    ServerWatch.start(vertx, "ledger", ledger::warnings, metrics);
    ServerWatch.startWrites(vertx, redis, ledger, metrics);
    PageSources sources = new PageSources(ledger, redis, directory, new Shelf(redis), kafka);
    Future<Catalog> catalog = Catalog.start(vertx, settings.cache(), sources, metrics);
    return catalog
        .compose(started -> Edge.start(vertx, settings.edge(), redis, metrics))
        .map(edge -> core = startSelling(sources, lists, catalog.result(), edge));
  }

  private Core startSelling(PageSources sources, ListCache lists, Catalog catalog, Edge edge) {
    Ledger ledger = sources.ledger();
    Redis redis = sources.redis();
    Directory directory = sources.directory();
    Stock stock = new Stock(vertx, ledger, redis, catalog::isHot, settings.direct(), metrics);
    stock.start();
    Moves moves = new Moves(ledger, metrics);
    LineStore lines = new LineStore(vertx, ledger, metrics);
    new Expiry(vertx, moves, stock).start();
    Preheat.Parts warmed = new Preheat.Parts(ledger, redis, directory, catalog, stock);
    return new Core(
        ledger,
        redis,
        sources.kafka(),
        directory,
        lists,
        catalog,
        stock,
        Preheat.start(vertx, settings.preheat(), warmed, metrics),
        Pulse.start(vertx, redis, ledger, directory::mayExist),
        edge,
        new PublicDraws(vertx, ledger.database(), lines.reads(), directory, metrics),
        new Captcha(
            vertx,
            settings.challenge(),
            new CaptchaResponses(ledger.database(), ledger.localClock()),
            metrics),
        moves,
        lines);
  }

  private Future<?> servePublic(Context loop) {
    Core parts = core();
    Claims claims =
        new Claims(
            vertx,
            new Shelf(openRedis(loop)),
            parts.ledger(),
            parts.stock(),
            parts.directory(),
            parts.lists());
    Passes passes = new Passes(settings.challenge(), Clock.systemUTC());
    ClaimRoutes routes =
        new ClaimRoutes(
            parts.edge(),
            claims,
            parts.directory(),
            new Answers(metrics, parts.pulse().meter()),
            passes);
    Lines lines =
        new Lines(
            loop,
            parts.ledger().localClock(),
            parts.lines(),
            parts.directory(),
            parts.lists(),
            metrics);
    PublicRoutes all =
        new PublicRoutes(
            routes,
            new PageRoutes(parts.catalog()),
            new WalletRoutes(parts.edge(), claims, parts.catalog()),
            new LineRoutes(
                parts.edge(),
                lines,
                parts.directory(),
                passes,
                parts.captcha(),
                parts.pulse().meter(),
                metrics),
            new DrawRoutes(parts.draws()),
            new CampaignWalletRoute(
                parts.edge(),
                parts.catalog().landings(),
                parts.directory(),
                claims,
                parts.lines().buyerEntries()),
            new GiveBackRoute(parts.edge(), parts.ledger().claimReads(), parts.moves()));
    return listening(parts.edge().listen(all), "http.port", settings.http().port())
        .onSuccess(port -> httpPort = port);
  }

  private static Future<Integer> listening(Future<Integer> port, String setting, int wanted) {
    return port.recover(
        cause ->
            failedFuture(
                new IOException(
                    "cannot listen on " + setting + " " + wanted + ": " + cause.getMessage(),
                    cause)));
  }

  private Redis openRedis(Context loop) {
    Redis redis = stores.redis(vertx, loop);
    closers.add(redis::close);
    return redis;
  }

  Future<Void> close() {
    collector.close();
    // Once the registry is closed, Failures no longer warns of work that the stop cuts off.
    metrics.close();
    Promise<Void> closed = Promise.promise();
    stores
        .leave()
        .transform(left -> Future.join(closers.stream().map(Supplier::get).toList()))
        .timeout(3, TimeUnit.SECONDS)
        .onComplete(done -> closeVertx(closed));
    return closed.future();
  }

  /** A pool whose database has gone silent may never finish closing, and Vert.x waits for it. */
  private void closeVertx(Promise<Void> closed) {
    Unhandled.expectEndedLoops(vertx);
    vertx.close().onSuccess(closed::tryComplete).onFailure(closed::tryFail);
    CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS)
        .execute(
            () -> {
              if (closed.tryComplete()) {
                LOG.warn("Some connections did not close in time, and are left behind");
              }
            });
  }

  private Future<Integer> serveAdmin(AdminTokens tokens, BooleanSupplier ready, Webhooks webhooks) {
    OidcSettings oidc = settings.admin().oidc();
    PlainHttp plain = new PlainHttp(settings.plainHttpHosts());
    StaffProvider provider = oidc == null ? null : new StaffProvider(vertx, oidc, plain, metrics);
    AdminRouter routes =
        new AdminRouter(
            vertx,
            new Operators(tokens, provider),
            action -> Trail.writeAlone(core().ledger().database(), action));
    new SignInRoutes(provider, metrics).addTo(routes);
    new ManagementRoutes(vertx, settings, core(), editor(), metrics).addTo(routes, ready, webhooks);
    Future<HttpServer> server =
        new ManagementPort(vertx, settings.admin(), settings.http(), metrics)
            .listen(routes.router());
    return listening(server.map(HttpServer::actualPort), "admin.port", settings.admin().port());
  }
}
