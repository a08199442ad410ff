package dev.muster.review.change.spi;

import dev.muster.review.change.internal.FolderDiffStore;
import java.nio.file.Path;

/**
 * Holds the diffs of a large change where reviewers can read them with their own tools, outside the
 * work tree. Replace it for agents that do not share the host's disk. The test kit's {@code
 * DiffStoreContract} checks an implementation.
 *
 * <p>Calls come on the executor for blocking work, and may block. Those for different reviews may
 * come at once.
 */
public interface DiffStore {
  /** A store with a folder for each review inside this one, which is created when first needed. */
  static DiffStore in(Path folder) {
    return new FolderDiffStore(folder.toAbsolutePath());
  }

  /**
   * Stores a text, whole, until its review is cleared. A throw fails the review.
   *
   * @param review the review's id, of a-z, 0-9 and hyphens
   * @param name unique in the review, of ASCII letters, digits, dots, hyphens and underscores
   * @return the path at which a reviewer can read it
   */
  String put(String review, String name, String text);

  /** Removes all that was stored for one review. Safe to repeat, and with nothing stored. */
  void clear(String review);
}
