package dev.muster.review.change.internal.domain;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The paths in a diff's headers. */
final class DiffPaths {
  static final String NO_FILE = "/dev/null";

  /** Git's a/ and b/, and the letters that its mnemonic prefixes use. */
  private static final Pattern PREFIX = Pattern.compile("[abciow12]/");

  private static final Pattern ESCAPE = Pattern.compile("(?:\\\\[0-3][0-7]{2})++|\\\\[ -~]");

  private DiffPaths() {}

  /** The one path that both halves name; empty if they differ, and later lines will tell. */
  static String ofGitHeader(String both) {
    int middle = both.length() / 2;
    if (both.length() % 2 == 0 || both.charAt(middle) != ' ') {
      return "";
    }
    String before = unquote(both.substring(0, middle));
    String after = unquote(both.substring(middle + 1));
    if (before.equals(after)) {
      return after;
    }
    return bare(before).equals(bare(after)) ? bare(after) : "";
  }

  /** The path on a line of minus or plus signs, less the time that may follow a tab. */
  static String ofMarker(String rest) {
    int tab = rest.indexOf('\t');
    return unquote(tab < 0 ? rest.strip() : rest.substring(0, tab));
  }

  /** The file that two names stand for. */
  static String choose(String before, String after) {
    if (after.equals(NO_FILE)) {
      return bare(before);
    }
    return before.equals(after) && !after.startsWith("./") ? after : bare(after);
  }

  private static String bare(String path) {
    return PREFIX.matcher(path).lookingAt() || path.startsWith("./") ? path.substring(2) : path;
  }

  /** Undoes git's quoting, which is C's, with UTF-8 bytes in octal. */
  static String unquote(String text) {
    if (text.length() < 2 || !text.startsWith("\"") || !text.endsWith("\"")) {
      return text;
    }
    return ESCAPE
        .matcher(text.substring(1, text.length() - 1))
        .replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group())));
  }

  private static String unescape(String escape) {
    if (escape.length() == 2) {
      int control = "abtnvfr".indexOf(escape.charAt(1));
      return control < 0 ? escape.substring(1) : Character.toString(7 + control);
    }
    byte[] bytes = new byte[escape.length() / 4];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) Integer.parseInt(escape, 4 * i + 1, 4 * i + 4, 8);
    }
    return new String(bytes, UTF_8);
  }
}
