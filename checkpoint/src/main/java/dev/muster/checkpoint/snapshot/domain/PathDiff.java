package dev.muster.checkpoint.snapshot.domain;

/**
 * A change, for a person to read.
 *
 * @param text a unified diff; or a line that says why there is none, as for a binary file
 */
public record PathDiff(PathChange change, String text) {
  public String path() {
    return change.path();
  }
}
