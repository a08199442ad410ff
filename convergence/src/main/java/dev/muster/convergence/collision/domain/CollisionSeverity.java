package dev.muster.convergence.collision.domain;

import java.util.Locale;

/** How two worktrees' changes to a file get along. */
public enum CollisionSeverity {
  /** Merging them as they stand would conflict. */
  HOT,
  /** It could not be told. Only a {@link PairVerdict} has such files, and it says why. */
  UNKNOWN,
  /** Both changed the file, and it merges. */
  SOFT;

  /** The name in lower case, as the command line writes it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
