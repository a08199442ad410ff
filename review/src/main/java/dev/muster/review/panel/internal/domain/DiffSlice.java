package dev.muster.review.panel.internal.domain;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The evidence that a reviewer was shown a diff which it opened for itself. A tool call proves
 * nothing, since tools show only the start or the ends of a long file. So the stored file has a
 * mark after each stretch of text, which is nowhere else, and the reviewer must give them all back.
 */
public final class DiffSlice {
  private static final int STRETCH = 8_000;

  /** Tools also cut off long lines, commonly at 2,000 characters. */
  private static final Pattern LONG_LINE = Pattern.compile("([^\\n]{900})(?=[^\\n])");

  private DiffSlice() {}

  /** The slice's text as it is stored. */
  public static String in(ChangePart.Slice slice) {
    return stretches(slice).stream()
        .map(stretch -> stretch.text() + "=== Mark: " + stretch.mark() + "\n")
        .collect(joining());
  }

  /** Whether these words hold every mark of the slice. */
  static boolean allIn(String words, ChangePart.Slice slice) {
    return stretches(slice).stream().allMatch(stretch -> words.contains(stretch.mark()));
  }

  private record Stretch(String text, String mark) {}

  private static List<Stretch> stretches(ChangePart.Slice slice) {
    List<Stretch> stretches = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    String[] lines = slice.text().stripTrailing().split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      text.append(
              lines[i].length() > 900
                  ? LONG_LINE.matcher(lines[i]).replaceAll("$1\n\u2026")
                  : lines[i])
          .append('\n');
      if (text.length() >= STRETCH || i == lines.length - 1) {
        int hash = (slice.name() + i + text).hashCode();
        stretches.add(new Stretch(text.toString(), HexFormat.of().toHexDigits(hash)));
        text.setLength(0);
      }
    }
    return stretches;
  }
}
