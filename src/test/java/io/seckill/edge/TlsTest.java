package io.seckill.edge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.seckill.app.Settings;
import io.seckill.events.kafka.Kafka;
import io.seckill.ledger.Ledger;
import io.seckill.ledger.claims.EventAppender;
import io.seckill.platform.redis.Redis;
import io.seckill.platform.settings.Secret;
import io.seckill.platform.sql.DatabaseSettings;
import io.seckill.testing.Databases;
import io.seckill.testing.Instance;
import io.seckill.testing.Servers;
import io.seckill.testing.Shop;
import io.seckill.tools.servers.MariaDbServer;
import io.seckill.tools.servers.SqlServer;
import io.vertx.core.Future;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class TlsTest {
  private static Certificate trusted;
  private static Certificate stranger;
  private static SecuredServers servers;
  private static Shop shop;

  @BeforeAll
  static void open() throws Exception {
    trusted = Certificate.create(Servers.newFolder());
    stranger = Certificate.create(Servers.newFolder());
    servers = new SecuredServers(trusted);
    shop =
        new Shop(
            "SECKILL_REDIS_URL=" + servers.redisUrl,
            "SECKILL_REDIS_CA_FILE=" + trusted.pem(),
            "SECKILL_DATABASE_URL=" + servers.databaseUrl + "?sslmode=verify-full",
            "SECKILL_DATABASE_CA_FILE=" + trusted.pem(),
            "SECKILL_KAFKA_SERVERS=" + servers.kafkaServers,
            "SECKILL_KAFKA_TLS=true",
            "SECKILL_KAFKA_CA_FILE=" + trusted.pem(),
            "SECKILL_KAFKA_SASL_MECHANISM=PLAIN",
            "SECKILL_KAFKA_USER=gateway",
            "SECKILL_KAFKA_PASSWORD=" + SecuredServers.PASSWORD);
  }

  @AfterAll
  static void close() {
    try {
      shop.close();
    } finally {
      servers.close();
    }
  }

  @Test
  void aWinTravelsOverTlsFromTheBuyerToKafka() throws Exception {
    Instance gateway =
        shop.start(
            "SECKILL_HTTP_TLS_CERTIFICATE=" + trusted.pem(),
            "SECKILL_HTTP_TLS_KEY=" + trusted.key(),
            "SECKILL_ADMIN_TLS_CERTIFICATE=" + trusted.pem(),
            "SECKILL_ADMIN_TLS_KEY=" + trusted.key());
    int port = URI.create(gateway.url()).getPort();
    int adminPort = URI.create(gateway.adminUrl()).getPort();
    String terms = "{\"title\": \"Test\", \"totalStock\": 1}";

    try (Caller operator = new Caller(trusted.connect(adminPort));
        Caller buyer = new Caller(trusted.connect(port))) {
      operator.send(
          "PUT /admin/v1/coupons/safe",
          "Authorization: Bearer " + Shop.TOKEN,
          "Content-Length: " + terms.length());
      assertThat(operator.write(terms).answer().status()).isEqualTo(201);
      Shop.eventually(
          () ->
              assertThat(buyer.ask("POST /v1/coupons/safe/claims", "X-User-Id: ann").status())
                  .isIn(200, 201));
    }

    assertEventHolds("\"buyerId\":\"ann\"");
    for (int plain : List.of(port, adminPort)) {
      assertThatThrownBy(() -> Caller.once(plain, "GET /healthz"))
          .hasCauseInstanceOf(IOException.class);
    }
  }

  @Test
  void aDatabaseThatAnotherAuthoritySignedIsRefusedWithoutShowingThePassword() {
    String password = URI.create(servers.databaseUrl).getUserInfo().split(":")[1];

    assertThatThrownBy(() -> shop.start("SECKILL_DATABASE_CA_FILE=" + stranger.pem()))
        .hasMessageContaining("signed by an authority in")
        .hasMessageNotContaining(password);
  }

  @Test
  void postgresIsCheckedAsLibpqWouldCheckIt() throws Exception {
    String url = servers.databaseUrl;

    assertOpens(url, null);
    assertOpens(url + "?sslmode=require&channel_binding=require&application_name=a%20b", null);
    assertOpens(url + "?sslmode=verify-full&sslrootcert=" + trusted.pem(), null);
    assertThatThrownBy(() -> assertOpens(url, stranger.pem()))
        .hasMessageContaining("no encryption");
    assertChecksTheAuthority(url);
  }

  @Test
  void channelBindingIsNotGivenUpForAServerWithoutTls() {
    String plain = Databases.POSTGRESQL.create();

    assertThatThrownBy(() -> assertOpens(plain + "?channel_binding=require", null))
        .hasMessageContaining("SSL");
  }

  @Test
  void mariadbThatRequiresTlsIsMigratedOverIt() throws Exception {
    String plain = Databases.MYSQL.create();
    assertThatThrownBy(() -> assertOpens(plain + "?sslmode=require", null))
        .hasMessageContaining("SSL");
    List<String> tls = List.of("--ssl-cert=" + trusted.pem(), "--ssl-key=" + trusted.key());
    try (MariaDbServer server = new MariaDbServer(Servers.newFolder(), tls)) {
      server.start();
      String url = server.newDatabase();
      try (Connection admin = SqlServer.connect(url)) {
        admin.createStatement().execute("SET GLOBAL require_secure_transport = ON");
      }

      assertOpens(url + "?sslmode=prefer", null);
      assertOpens(url + "?ssl-mode=REQUIRED", trusted.pem());
      assertChecksTheAuthority(url);
    }
  }

  private static void assertChecksTheAuthority(String url) throws Exception {
    assertThatThrownBy(() -> assertOpens(url + "?sslmode=require", stranger.pem()))
        .hasMessageContaining("signed by an authority in");
    assertThatThrownBy(() -> assertOpens(url + "?sslmode=verify-full", null))
        .hasMessageContaining("signed by an authority in");
    SSLContext usual = SSLContext.getDefault();
    System.setProperty("javax.net.ssl.trustStore", trusted.store().toString());
    System.setProperty("javax.net.ssl.trustStorePassword", Certificate.PASSWORD);
    try {
      // The default context has read the trust store already.
      SSLContext fresh = SSLContext.getInstance("TLS");
      fresh.init(null, null, null);
      SSLContext.setDefault(fresh);
      assertOpens(url + "?sslmode=verify-full", null);
    } finally {
      System.clearProperty("javax.net.ssl.trustStore");
      System.clearProperty("javax.net.ssl.trustStorePassword");
      SSLContext.setDefault(usual);
    }
  }

  private static void assertOpens(String url, @Nullable Path caFile) {
    DatabaseSettings settings = new DatabaseSettings(new Secret(url), caFile, 1);
    Ledger ledger =
        Ledger.open(
                shop.vertx(),
                settings,
                new EventAppender.Readers(false, false),
                new SimpleMeterRegistry())
            .await();
    assertThat(ledger.clock().eventually(ledger::close).await()).isNotNull();
  }

  @Test
  void aRedisThatAnotherAuthoritySignedIsRefused() {
    Shop.eventually(() -> assertThat(reachesRedis(with("REDIS_CA_FILE", trusted.pem()))).isTrue());

    assertThat(reachesRedis(with("REDIS_CA_FILE", stranger.pem()))).isFalse();
  }

  @Test
  void kafkaTakesNothingWithAWrongPasswordOrFromAClientThatDoesNotTrustIt() {
    Shop.eventually(() -> assertThat(send(with("KAFKA_CA_FILE", trusted.pem())).await()).isTrue());

    Future<Boolean> guessed = send(with("KAFKA_PASSWORD", "guessed"));
    Future<Boolean> distrusted = send(with("KAFKA_CA_FILE", stranger.pem()));

    assertThat(List.of(guessed.await(), distrusted.await())).containsOnly(false);
  }

  private static boolean reachesRedis(Settings settings) {
    Redis redis = Redis.open(shop.vertx(), shop.vertx().getOrCreateContext(), settings.redis());
    return redis.publish("probe", "").map(true).otherwise(false).eventually(redis::close).await();
  }

  private static Future<Boolean> send(Settings settings) {
    Kafka kafka = new Kafka(shop.vertx(), settings.kafka(), new SimpleMeterRegistry());
    return kafka
        .send("probe", List.of(new Kafka.Message("k", "v")))
        .map(true)
        .otherwise(false)
        .eventually(kafka::close);
  }

  private static Settings with(String name, Object value) {
    Map<String, String> env = new HashMap<>(shop.env());
    env.put("SECKILL_" + name, value.toString());
    return Settings.load(null, env);
  }

  private static void assertEventHolds(String text) {
    Map<String, Object> config =
        Map.of("bootstrap.servers", servers.plainKafkaServers, "auto.offset.reset", "earliest");
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(new TopicPartition(shop.env().get("SECKILL_KAFKA_CLAIMS_TOPIC"), 0)));
      List<String> events = new ArrayList<>();
      Shop.eventually(
          () -> {
            consumer.poll(Duration.ofMillis(200)).forEach(event -> events.add(event.value()));
            assertThat(events).anyMatch(event -> event.contains(text));
          });
    }
  }
}
