package dev.muster.checkpoint.snapshot.domain;

/**
 * One path going from one state to another.
 *
 * @param path relative to the captured folder, with {@code /} between names
 */
public record PathChange(String path, PathContent before, PathContent after) {
  public PathChange reversed() {
    return new PathChange(path, after, before);
  }

  /** Whether both sides were captured, so that it can be shown and taken back. */
  public boolean isCovered() {
    return before.isCovered() && after.isCovered();
  }
}
