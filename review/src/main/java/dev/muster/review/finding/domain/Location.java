package dev.muster.review.finding.domain;

import static java.util.Objects.requireNonNull;

import java.util.OptionalInt;

/**
 * A place in a file.
 *
 * @param file empty if none was named
 * @param line from 1; 0 if none was named
 * @param endLine the last line of a range, inclusive; otherwise the same as {@code line}
 */
public record Location(String file, int line, int endLine) {
  public static final Location NONE = new Location("", 0, 0);

  public Location {
    requireNonNull(file, "file");
    if (line < 0 || endLine < line) {
      throw new IllegalArgumentException(
          "a location cannot run from line " + line + " to line " + endLine);
    }
  }

  /** How many lines on the other is: 0 if they overlap, and empty if either has no line. */
  OptionalInt linesTo(Location other) {
    return line == 0 || other.line == 0
        ? OptionalInt.empty()
        : OptionalInt.of(Math.max(0, Math.max(line - other.endLine, other.line - endLine)));
  }

  /** Such as {@code src/a.py:3-5}; empty with no file. */
  @Override
  public String toString() {
    return file.isEmpty() || line == 0
        ? file
        : file + ":" + line + (endLine > line ? "-" + endLine : "");
  }
}
