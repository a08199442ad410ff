package dev.muster.review.change.internal.domain;

import java.util.regex.Pattern;

/** The paths in a diff's headers. */
final class DiffPaths {
  static final String NO_FILE = "/dev/null";

  /** Git's a/ and b/, and the letters that its mnemonic prefixes use. */
  private static final Pattern PREFIX = Pattern.compile("[abciow12]/");

  private static final Pattern OCTAL = Pattern.compile("[0-3][0-7]{2}");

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
    StringBuilder path = new StringBuilder();
    int point = 0;
    int owed = 0;
    int end = text.length() - 1;
    int at = 1;
    while (at < end) {
      char next = text.charAt(at++);
      if (next != '\\' || at == end) {
        path.append(next);
      } else if (!OCTAL.matcher(text).region(at, end).lookingAt()) {
        int named = "abtnvfr".indexOf(text.charAt(at));
        path.append(named < 0 ? text.charAt(at) : (char) (7 + named));
        at++;
      } else {
        int octet = Integer.parseInt(text, at, at + 3, 8);
        at += 3;
        if (owed > 0 && (octet & 0xC0) == 0x80) {
          point = (point << 6) | (octet & 0x3F);
          owed--;
        } else {
          owed = octet >= 0xF0 ? 3 : octet >= 0xE0 ? 2 : octet >= 0xC0 ? 1 : 0;
          point = owed == 0 ? octet : octet & (0x3F >> owed);
        }
        if (owed == 0) {
          path.appendCodePoint(Character.isValidCodePoint(point) ? point : 0xFFFD);
        }
      }
    }
    return path.toString();
  }
}
