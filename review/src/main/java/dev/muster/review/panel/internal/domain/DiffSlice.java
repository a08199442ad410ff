package dev.muster.review.panel.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.review.change.internal.domain.FileDiff;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A file's diff, or a share of one that is too long for a part.
 *
 * <p>A tool call is no evidence that a reviewer saw a slice, since tools show only the start or the
 * ends of a long file. So a slice is stored with a mark after each stretch of text, which is
 * nowhere else, and the reviewer must give them all back.
 *
 * @param name unique in the plan, and fit to be a file's
 * @param number which of the file's slices it is, from 1
 */
public record DiffSlice(String name, FileDiff file, int number, int count, String text) {
  private static final int STRETCH = 8_000;

  /** Tools also cut off long lines, commonly at 2,000 characters. */
  private static final int MAX_LINE = 900;

  private static final Pattern LONG_LINE = Pattern.compile("([^\\n]{" + MAX_LINE + "})(?=[^\\n])");

  private record Stretch(String text, String mark) {}

  /** Its text as it is stored. */
  public String markedText() {
    return stretches().stream()
        .map(stretch -> stretch.text() + "=== Mark: " + stretch.mark() + "\n")
        .collect(joining());
  }

  boolean hasAllMarksIn(String words) {
    return stretches().stream().allMatch(stretch -> words.contains(stretch.mark()));
  }

  private List<Stretch> stretches() {
    List<Stretch> stretches = new ArrayList<>();
    StringBuilder stretch = new StringBuilder();
    String[] lines = text.stripTrailing().split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      boolean fits = lines[i].length() <= MAX_LINE;
      stretch.append(fits ? lines[i] : LONG_LINE.matcher(lines[i]).replaceAll("$1\n\u2026"));
      stretch.append('\n');
      if (stretch.length() >= STRETCH || i == lines.length - 1) {
        int hash = (name + i + stretch).hashCode();
        stretches.add(new Stretch(stretch.toString(), HexFormat.of().toHexDigits(hash)));
        stretch.setLength(0);
      }
    }
    return stretches;
  }
}
