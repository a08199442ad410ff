package dev.muster.convergence.change.spi;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.collision.domain.CollisionClassifier;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.git.internal.GitDiffer;
import dev.muster.core.MusterException;
import dev.muster.core.files.spi.FileEvents;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Tells what the worktrees of one project have changed. Only {@link #diff} must be written; the
 * other methods make the radar quicker or more exact.
 *
 * <p>The radar makes one call at a time, on the executor for blocking work, and interrupts it in
 * order to close. No call may change a worktree or its repository. The test kit's {@code
 * WorkspaceDifferContract} checks an implementation.
 */
public interface WorkspaceDiffer extends AutoCloseable {
  /**
   * The differ that a radar uses by default, for a host that wants it alone. Blocks.
   *
   * @param project any folder of the repository
   * @param base a branch, tag or commit
   * @throws MusterException if git is missing or too old, or the repository or base is not found
   */
  static WorkspaceDiffer git(Path project, String base) {
    return new GitDiffer(project, Optional.of(base), FileEvents.system(), Optional.empty());
  }

  /**
   * A worktree's changes against its merge-base with the base branch, with every write that ended
   * before this call. While nothing changes, the results are equal.
   *
   * @throws MusterException with the reason, if that cannot be told. Other worktrees are unharmed,
   *     and this one may be asked for again.
   */
  Changes diff(Path worktree);

  /**
   * A verdict for each pair, in order; by default the {@link CollisionClassifier}'s. A pair that
   * cannot be judged gets a verdict that says so.
   */
  default List<PairVerdict> compare(List<Pair> pairs) {
    return pairs.stream()
        .map(pair -> CollisionClassifier.classify(pair.changesA(), pair.changesB()))
        .toList();
  }

  /**
   * Sets whom to tell that a worktree may have changed since its last {@link #diff}. It is called
   * once, before any other method. The listener does not block, and any thread may call it.
   */
  default void listen(Consumer<Path> changed) {}

  /**
   * Which of these worktrees need a new scan although the listener was not told; by default all.
   * The radar asks at every poll.
   */
  default Set<Path> poll(Set<Path> worktrees) {
    return worktrees;
  }

  /** The project's worktrees, whoever made them; by default none. */
  default List<Path> worktrees() {
    return List.of();
  }

  /**
   * Whether a worktree has been deleted, and so has no work to collide; by default never. It is
   * asked at every scan.
   */
  default boolean isGone(Path worktree) {
    return false;
  }

  /** Frees what is kept for a worktree. It may be asked for again later. */
  default void forget(Path worktree) {}

  /** Frees all that is kept. Safe to repeat. */
  @Override
  default void close() {}

  /** Two worktrees, each with the result of its latest {@link #diff}. */
  record Pair(Path worktreeA, Changes changesA, Path worktreeB, Changes changesB) {}
}
