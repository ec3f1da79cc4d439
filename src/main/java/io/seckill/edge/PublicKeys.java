package io.seckill.edge;

import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.auth.PubSecKeyOptions;
import io.vertx.ext.auth.impl.jose.JWK;
import io.vertx.ext.auth.jwt.JWTAuthOptions;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Picks the RS256 and ES256 keys out of a PEM file or a JWKS. The key fixes the algorithm, never
 * the token, and a published key is never taken as a shared secret.
 */
final class PublicKeys {
  private static final Map<String, String> ALGORITHMS = Map.of("RSA", "RS256", "EC", "ES256");
  private static final List<String> PUBLIC_FIELDS =
      List.of("kty", "kid", "n", "e", "crv", "x", "y");

  private PublicKeys() {}

  /** Returns how many keys it added. */
  static int add(String text, JWTAuthOptions options) {
    int pem = text.indexOf("-----BEGIN");
    return pem >= 0 && !text.contains("\"keys\"")
        ? addPem(text.substring(pem), options)
        : addJwks(text, options);
  }

  private static int addPem(String text, JWTAuthOptions options) {
    int added = 0;
    for (String block : text.replace("\r", "").split("(?=-----BEGIN)", -1)) {
      for (String algorithm : ALGORITHMS.values()) {
        PubSecKeyOptions key =
            new PubSecKeyOptions().setAlgorithm(algorithm).setBuffer(block.strip());
        if (usable(algorithm, () -> new JWK(key))) {
          options.addPubSecKey(key);
          added++;
        }
      }
    }
    return added;
  }

  private static int addJwks(String text, JWTAuthOptions options) {
    JsonArray keys;
    try {
      keys = new JsonObject(text).getJsonArray("keys", new JsonArray());
    } catch (DecodeException | ClassCastException malformed) {
      return 0;
    }
    int added = 0;
    for (Object entry : keys) {
      if (entry instanceof JsonObject published && addJwk(published, options)) {
        added++;
      }
    }
    return added;
  }

  private static boolean addJwk(JsonObject published, JWTAuthOptions options) {
    String algorithm = ALGORITHMS.get(published.getString("kty", ""));
    if (algorithm == null
        || !algorithm.equals(published.getString("alg", algorithm))
        || !"sig".equals(published.getString("use", "sig"))) {
      return false;
    }
    JsonObject key = new JsonObject().put("alg", algorithm);
    PUBLIC_FIELDS.stream()
        .filter(published::containsKey)
        .forEach(field -> key.put(field, published.getValue(field)));
    if (!usable(algorithm, () -> new JWK(key))) {
      return false;
    }
    options.addJwk(key);
    return true;
  }

  /** The library passes over a key that it cannot read, and with none left checks no signature. */
  private static boolean usable(String algorithm, Supplier<JWK> key) {
    try {
      return algorithm.equals(ALGORITHMS.get(key.get().publicKey().getAlgorithm()));
    } catch (RuntimeException unreadable) {
      return false;
    }
  }
}
