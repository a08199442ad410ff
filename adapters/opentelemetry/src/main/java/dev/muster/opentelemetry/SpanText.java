package dev.muster.opentelemetry;

import java.util.Locale;

/** Text as a span holds it. */
final class SpanText {
  static final int LIMIT = 8_000;

  private SpanText() {}

  /** Its start, with no half of a character. */
  static String cut(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    return text.substring(0, Character.isHighSurrogate(text.charAt(limit - 1)) ? limit - 1 : limit);
  }

  /** The value of {@code gen_ai.input.messages}. */
  static String input(String prompt) {
    return "[{\"role\":\"user\"," + parts(prompt) + "}]";
  }

  /** The value of {@code gen_ai.output.messages}. */
  static String output(String answer, String outcome) {
    String finish =
        switch (outcome) {
          case "completed" -> "stop";
          case "truncated" -> "length";
          case "failed" -> "error";
          default -> outcome;
        };
    return "[{\"role\":\"assistant\"," + parts(answer) + ",\"finish_reason\":\"" + finish + "\"}]";
  }

  private static String parts(String text) {
    StringBuilder json = new StringBuilder("\"parts\":[{\"type\":\"text\",\"content\":\"");
    cut(text, LIMIT)
        .chars()
        .forEach(
            c -> {
              if (c < ' ') {
                json.append(String.format(Locale.ROOT, "\\u%04x", c));
              } else {
                json.append(c == '"' || c == '\\' ? "\\" : "").append((char) c);
              }
            });
    return json.append("\"}]").toString();
  }
}
