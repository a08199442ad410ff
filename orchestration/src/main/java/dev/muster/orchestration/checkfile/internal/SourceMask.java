package dev.muster.orchestration.checkfile.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Blanks the comments and literals of Rust or Gradle source, so that its brackets can be counted.
 */
final class SourceMask {
  private static final Pattern RUST =
      Pattern.compile("//|/\\*|\\bb?r#*\"|\"|'(\\\\.[^'\\n]{0,8}|[^'\\\\\\n])'");
  private static final Pattern GRADLE = Pattern.compile("//|/\\*|\"\"\"|'''|\"|'");

  private SourceMask() {}

  static String ofRust(String text) {
    return of(text, RUST);
  }

  static String ofGradle(String text) {
    return of(text, GRADLE);
  }

  /** It has the text's length. A comment becomes spaces, and a literal underscores. */
  private static String of(String text, Pattern opener) {
    StringBuilder mask = new StringBuilder(text);
    Matcher found = opener.matcher(text);
    for (int at = 0; at < text.length() && found.find(at); ) {
      at = endOf(text, found.group(), found.end());
      for (int i = found.start(); i < at; i++) {
        mask.setCharAt(i, found.group().startsWith("/") ? ' ' : '_');
      }
    }
    return mask.toString();
  }

  private static int endOf(String text, String opener, int from) {
    if (opener.length() > 2 && opener.startsWith("'") && !opener.equals("'''")) {
      return from;
    }
    boolean escapes = !opener.contains("r") && !opener.startsWith("/");
    String closer =
        switch (opener) {
          case "//" -> "\n";
          case "/*" -> "*/";
          default -> escapes ? opener : "\"" + opener.replaceAll("[^#]", "");
        };
    for (int at = from; at < text.length(); at += escapes && text.charAt(at) == '\\' ? 2 : 1) {
      if (text.startsWith(closer, at)) {
        return closer.equals("\n") ? at : at + closer.length();
      }
    }
    return text.length();
  }

  /** The index after the bracket that closes the one at this index; or the end of the mask. */
  static int afterBrackets(String mask, int open) {
    int depth = 0;
    for (int at = open; at < mask.length(); at++) {
      depth += "([{".indexOf(mask.charAt(at)) >= 0 ? 1 : 0;
      depth -= ")]}".indexOf(mask.charAt(at)) >= 0 ? 1 : 0;
      if (depth == 0) {
        return at + 1;
      }
    }
    return mask.length();
  }
}
