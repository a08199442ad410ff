package dev.muster.langchain4j.tools.internal;

/** Shortens text without cutting a character in two. */
public final class ModelExcerpts {
  private static final int NOTE = 50;

  private ModelExcerpts() {}

  /** The start of a text, on one line. */
  public static String line(String text, int limit) {
    return start(start(text, 4 * limit).replaceAll("[\\s\\p{Cc}]+", " ").strip(), limit);
  }

  /** The start of a text, and an ellipsis if there was more. */
  public static String start(String text, int limit) {
    return text.length() <= limit ? text : text.substring(0, boundary(text, limit - 1)) + "…";
  }

  /** Both ends of a text, since a command's verdict is often its last line. */
  public static String ends(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    int head = boundary(text, (limit - NOTE) / 2);
    int tail = boundary(text, text.length() - (limit - NOTE) / 2);
    return text.substring(0, head)
        + "\n["
        + (tail - head)
        + " characters are left out here.]\n"
        + text.substring(tail);
  }

  private static int boundary(String text, int at) {
    return Character.isLowSurrogate(text.charAt(at)) ? at - 1 : at;
  }
}
