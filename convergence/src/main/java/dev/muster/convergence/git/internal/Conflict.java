package dev.muster.convergence.git.internal;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.core.text.internal.RelativePaths;
import java.util.Map;
import java.util.Set;

/**
 * A file that git could not merge.
 *
 * @param kind as an {@link Overlap} has it
 * @param related the paths that git names with it, itself included
 */
record Conflict(String path, String kind, Set<String> related) {
  /**
   * Whether these changes have a part in it.
   *
   * @param aliases for a file that the base has moved, its other path
   */
  boolean involves(Changes changes, Map<String, String> aliases) {
    return changes.files().stream()
        .anyMatch(change -> related.stream().anyMatch(other -> touches(change, other, aliases)));
  }

  private boolean touches(FileChange change, String other, Map<String, String> aliases) {
    String folder = other.substring(0, other.lastIndexOf('/') + 1);
    return RelativePaths.meet(change.path(), other)
        || RelativePaths.meet(change.origin(), other)
        || other.equals(aliases.get(change.origin()))
        || (kind.equals(Overlap.RENAME)
            && change.isMoved()
            && !folder.isEmpty()
            && change.origin().startsWith(folder));
  }
}
