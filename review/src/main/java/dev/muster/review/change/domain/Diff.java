package dev.muster.review.change.domain;

import dev.muster.review.change.internal.domain.ParsedDiff;
import java.util.List;

/** A unified diff. Immutable. It may gain methods, so only Muster implements it. */
public interface Diff {
  /** The longest diff, in characters, or in bytes for a file. */
  int MAX_SIZE = 64 * 1024 * 1024;

  /** The most files in a diff. */
  int MAX_FILES = 100_000;

  /**
   * Reads the output of {@code git diff}, {@code git format-patch} or {@code diff -u}. Text between
   * the files is passed over, and blank text is a diff of no files.
   *
   * @throws IllegalArgumentException naming the line, if it is malformed, or the limit that it is
   *     past
   */
  static Diff parse(String text) {
    return ParsedDiff.parse(text);
  }

  /** The changed files in order, from the repository's root. A renamed file has its new path. */
  List<String> paths();
}
