package dev.muster.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;

/** Keeps out other users of the machine, and other sites that are open in the user's browser. */
final class AccessGuard {
  /** With any port, so that a tunnel works. A site that rebinds its name to us has another name. */
  private static final Pattern LOOPBACK =
      Pattern.compile(
          "(127\\.0\\.0\\.1|localhost|\\[::1])(:[0-9]{1,5})?", Pattern.CASE_INSENSITIVE);

  private static final String SCHEME = "Bearer ";

  private final byte[] tokenDigest;

  AccessGuard(String token) {
    tokenDigest = digest(token);
  }

  void checkHostAndOrigin(HttpFields headers) {
    List<String> hosts = headers.getValuesList("Host");
    if (hosts.size() != 1 || !LOOPBACK.matcher(hosts.get(0)).matches()) {
      throw new Problem(
          403,
          "the Host " + Problem.quote(String.join(", ", hosts)) + " is not 127.0.0.1 or localhost");
    }
    for (String origin : headers.getValuesList("Origin")) {
      if (!origin.equalsIgnoreCase("http://" + hosts.get(0))) {
        throw new Problem(403, "the Origin " + Problem.quote(origin) + " is not this server's");
      }
    }
  }

  /** Digests are compared, so that the time taken tells nothing of the token or of its length. */
  void checkToken(HttpFields headers) {
    List<String> given = headers.getValuesList("Authorization");
    if (given.size() != 1 || !given.get(0).regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      throw unauthorised("the request needs the header 'Authorization: Bearer <token>'");
    }
    String token = given.get(0).substring(SCHEME.length()).strip();
    if (!MessageDigest.isEqual(tokenDigest, digest(token))) {
      throw unauthorised("the token is not this server's");
    }
  }

  private static Problem unauthorised(String detail) {
    return new Problem(401, detail, Map.of("WWW-Authenticate", "Bearer"));
  }

  private static byte[] digest(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java has SHA-256", e);
    }
  }
}
