package io.seckill.edge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.json.JsonObject;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A shop's sign-in service. It signs with the JDK alone, not with the library under test. */
public record Issuer(String algorithm, String keyId, KeyPair keys) {
  public static Issuer create(String algorithm, String keyId) {
    try {
      boolean rsa = algorithm.equals("RS256");
      KeyPairGenerator generator = KeyPairGenerator.getInstance(rsa ? "RSA" : "EC");
      generator.initialize(rsa ? 2048 : 256);
      return new Issuer(algorithm, keyId, generator.generateKeyPair());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static JsonObject claims(String buyer) {
    return new JsonObject().put("sub", buyer).put("exp", Instant.now().getEpochSecond() + 600);
  }

  public static String unsigned(String algorithm, String keyId, JsonObject claims) {
    JsonObject header = new JsonObject().put("alg", algorithm).put("kid", keyId);
    return encode(header.toBuffer().getBytes()) + "." + encode(claims.toBuffer().getBytes());
  }

  public static String hmac(byte[] secret, JsonObject claims) {
    try {
      String text = unsigned("HS256", "k1", claims);
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret, "HmacSHA256"));
      return text + "." + encode(mac.doFinal(text.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public String sign(JsonObject claims) {
    try {
      String text = unsigned(algorithm, keyId, claims);
      Signature signature =
          Signature.getInstance(
              algorithm.equals("RS256") ? "SHA256withRSA" : "SHA256withECDSAinP1363Format");
      signature.initSign(keys.getPrivate());
      signature.update(text.getBytes(UTF_8));
      return text + "." + encode(signature.sign());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public String pem() {
    return "-----BEGIN PUBLIC KEY-----\r\n"
        + Base64.getMimeEncoder().encodeToString(keys.getPublic().getEncoded())
        + "\r\n-----END PUBLIC KEY-----\r\n";
  }

  /** Without {@code alg}, which some issuers leave out. */
  public JsonObject jwk() {
    JsonObject jwk = new JsonObject().put("kid", keyId).put("use", "sig");
    if (keys.getPublic() instanceof RSAPublicKey rsa) {
      return jwk.put("kty", "RSA")
          .put("n", encode(rsa.getModulus(), 256))
          .put("e", encode(rsa.getPublicExponent(), 3));
    }
    ECPublicKey ec = (ECPublicKey) keys.getPublic();
    return jwk.put("kty", "EC")
        .put("crv", "P-256")
        .put("x", encode(ec.getW().getAffineX(), 32))
        .put("y", encode(ec.getW().getAffineY(), 32));
  }

  public static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private static String encode(BigInteger number, int bytes) {
    return encode(HexFormat.of().parseHex(("%0" + bytes * 2 + "x").formatted(number)));
  }
}
