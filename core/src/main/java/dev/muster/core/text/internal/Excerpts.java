package dev.muster.core.text.internal;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Shortens text and says so, never splitting a surrogate pair. */
public final class Excerpts {
  private static final Pattern COLOURS = Pattern.compile("\u001b\\[[0-9;?]*+[A-Za-z]");
  private static final int NAMES = 5;

  private Excerpts() {}

  /** The start and the end of the text, {@code limit} characters together, around a note. */
  public static String ends(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    int head = boundary(text, limit / 2);
    int tail = boundary(text, text.length() - limit / 2);
    return text.substring(0, head) + "\n" + leftOut(tail - head) + "\n" + text.substring(tail);
  }

  /** The last {@code limit} characters, after a note. */
  public static String tail(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    int from = boundary(text, text.length() - limit);
    return leftOut(from) + "\n" + text.substring(from);
  }

  /** The text on one line, with no control characters, of at most {@code limit} characters. */
  public static String line(String text, int limit) {
    String line = startOnOneLine(text, limit);
    return line.length() <= limit ? line : line.substring(0, boundary(line, limit - 3)) + "...";
  }

  /** Stops once it has more than the limit, since a title is made of a whole prompt. */
  private static String startOnOneLine(String text, int limit) {
    StringBuilder line = new StringBuilder();
    int withoutLastSpaces = 0;
    for (int i = 0; i < text.length() && withoutLastSpaces <= limit; i++) {
      char next = text.charAt(i);
      if (!isBreak(next) && !Character.isWhitespace(next)) {
        withoutLastSpaces = line.append(next).length();
      } else if (!line.isEmpty() && !(isBreak(next) && isBreak(text.charAt(i - 1)))) {
        line.append(isBreak(next) ? ' ' : next);
      }
    }
    return line.substring(0, withoutLastSpaces);
  }

  private static boolean isBreak(char c) {
    return c == ' ' || c == '\u2028' || c == '\u2029' || Character.isISOControl(c);
  }

  /** A program's output without the terminal's colour and cursor codes. */
  public static String withoutColours(String output) {
    return COLOURS.matcher(output).replaceAll("");
  }

  /** The first few of these names, each on one line, and how many more there are. */
  public static String some(List<String> names) {
    String first =
        names.stream().limit(NAMES).map(name -> line(name, 300)).collect(Collectors.joining(", "));
    return names.size() <= NAMES ? first : first + " and " + (names.size() - NAMES) + " more";
  }

  /** A duration as a person would write it: {@code 500ms}, {@code 30s}, {@code 10m}. */
  public static String duration(Duration duration) {
    long millis = duration.toMillis();
    if (millis % 1000 != 0 || millis == 0) {
      return millis + "ms";
    }
    if (millis % 60_000 != 0) {
      return millis / 1000 + "s";
    }
    return millis % 3_600_000 != 0 ? millis / 60_000 + "m" : millis / 3_600_000 + "h";
  }

  private static String leftOut(int count) {
    return "[" + count + " characters left out]";
  }

  private static int boundary(String text, int index) {
    boolean inPair =
        index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index));
    return inPair ? index - 1 : index;
  }
}
