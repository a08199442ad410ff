package dev.muster.checkpoint.snapshot.domain;

/**
 * One path going from one state to another.
 *
 * @param path relative to the workspace, with {@code /} between names
 */
public record Change(String path, Entry before, Entry after) {
  public Change reversed() {
    return new Change(path, after, before);
  }
}
