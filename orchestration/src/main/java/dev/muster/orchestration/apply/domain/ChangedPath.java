package dev.muster.orchestration.apply.domain;

import java.util.Optional;

/**
 * One file of a change.
 *
 * @param path from the repository's root, with {@code /} between names
 * @param added lines; 0 for a binary file, as is {@code removed}
 */
public record ChangedPath(
    String path, Kind kind, Optional<String> renamedFrom, boolean binary, int added, int removed) {

  /** What became of a file. */
  public enum Kind {
    ADDED,
    /** Its content, its mode or its type. */
    MODIFIED,
    DELETED,
    /** It may have been modified too. */
    RENAMED
  }
}
