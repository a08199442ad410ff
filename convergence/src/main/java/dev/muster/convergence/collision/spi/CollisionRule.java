package dev.muster.convergence.collision.spi;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.collision.domain.Overlap;
import java.util.List;

/**
 * Finds changes that merge cleanly and then break.
 *
 * <p>A rule is asked about a pair whenever either side has changed, on the executor for blocking
 * work. It should be symmetric, and depend on its arguments alone. If it throws, the pair is
 * reported as unknown, beside whatever else was found.
 */
@FunctionalInterface
public interface CollisionRule {
  /**
   * Two new migrations in one folder with the same number, such as {@code db/0020_a.sql} and {@code
   * db/0020_b.sql}. Both files are soft, of the kind {@link Overlap#MIGRATION_NUMBER}.
   */
  static CollisionRule migrationNumbers() {
    return new MigrationNumbers();
  }

  /** The files that clash. One that is hot nudges, as a conflict does. */
  List<Overlap> check(Changes a, Changes b);
}
