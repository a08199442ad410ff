package dev.muster.review.change.domain;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A unified diff, by file. Immutable. */
public final class Diff {
  /** The longest diff, in characters, or in bytes for a file. */
  public static final int MAX_SIZE = 64 * 1024 * 1024;

  /** The most files in a diff. */
  public static final int MAX_FILES = 100_000;

  private final Map<String, FileDiff> files;

  private Diff(Map<String, FileDiff> files) {
    this.files = files;
  }

  /**
   * Reads the output of {@code git diff}, {@code git format-patch} or {@code diff -u}. Text between
   * the files is passed over, and blank text is a diff of no files.
   *
   * @throws IllegalArgumentException naming the line, if it is malformed, or the limit that it is
   *     past
   */
  public static Diff parse(String text) {
    if (text.length() > MAX_SIZE) {
      throw DiffParser.tooLong();
    }
    return parse(List.of(text).iterator());
  }

  /** As {@link #parse(String)}, for text that comes in pieces, which may end anywhere. */
  public static Diff parse(Iterator<String> pieces) {
    DiffParser parser = new DiffParser();
    pieces.forEachRemaining(parser::feed);
    return new Diff(parser.finish());
  }

  /** The changed files, by path. */
  public List<FileDiff> files() {
    return List.copyOf(files.values());
  }

  /** The changed file with exactly this path. */
  public Optional<FileDiff> file(String path) {
    return Optional.ofNullable(files.get(path));
  }
}
