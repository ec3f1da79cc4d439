import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Writes FILES files of COUNT tokens, named PREFIX.0 and on, with another buyer in each token.
 *
 * <p>Arguments: {@code HS256 SECRET PREFIX COUNT FILES}, or {@code RS256 PUBLIC_KEY_FILE PREFIX
 * COUNT FILES}, which makes a key of 2,048 bits.
 */
final class EdgeTokens {
  private static final long EXPIRY = Instant.now().getEpochSecond() + 3600;

  public static void main(String[] args) throws Exception {
    Key key = new SecretKeySpec(args[1].getBytes(UTF_8), "HmacSHA256");
    if (args[0].equals("RS256")) {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      KeyPair pair = generator.generateKeyPair();
      key = pair.getPrivate();
      String body = Base64.getMimeEncoder().encodeToString(pair.getPublic().getEncoded());
      List<String> pem = List.of("-----BEGIN PUBLIC KEY-----", body, "-----END PUBLIC KEY-----");
      Files.write(Path.of(args[1]), pem);
    }
    for (int file = 0; file < Integer.parseInt(args[4]); file++) {
      Files.write(Path.of(args[2] + "." + file), tokens(args[0], key, file, args[3]));
    }
  }

  private static List<String> tokens(String algorithm, Key key, int file, String count) {
    String header = encode(("{\"alg\":\"" + algorithm + "\",\"typ\":\"JWT\"}").getBytes(UTF_8));
    return IntStream.range(0, Integer.parseInt(count))
        .parallel()
        .mapToObj(buyer -> "{\"sub\":\"" + file + "-" + buyer + "\",\"exp\":" + EXPIRY + "}")
        .map(claims -> header + "." + encode(claims.getBytes(UTF_8)))
        .map(text -> text + "." + encode(sign(key, text.getBytes(UTF_8))))
        .toList();
  }

  private static byte[] sign(Key key, byte[] text) {
    try {
      if (key instanceof PrivateKey rsa) {
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(rsa);
        signature.update(text);
        return signature.sign();
      }
      Mac mac = Mac.getInstance(key.getAlgorithm());
      mac.init(key);
      return mac.doFinal(text);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
