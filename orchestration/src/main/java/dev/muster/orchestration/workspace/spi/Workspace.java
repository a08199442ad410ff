package dev.muster.orchestration.workspace.spi;

import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a run, or one of its members, works. Its methods are called one at a time on the executor
 * for blocking work, while nobody is working there. After a crash, one that moves the workspace is
 * called again, from the save that the journal has.
 *
 * <p>This is all that a run needs whose members share one workspace. {@link MergingWorkspace} and
 * {@link RewindableWorkspace} can do more.
 */
public interface Workspace {
  Site site();

  /**
   * Keeps what has changed since the last save.
   *
   * @param byMember false after a command, whose new files are by-products and are left out until a
   *     member changes them
   */
  Snapshot save(String message, boolean byMember);

  /**
   * As {@link #save}, after a turn that may not edit and was seen to change no file. By default it
   * saves all the same.
   *
   * @param ignored the paths that git ignores there, which it may have changed. A folder's ends in
   *     a slash.
   */
  default Snapshot saveUnchanged(String message, List<String> ignored) {
    return save(message, true);
  }

  /** The diff from the start to the last save, cut to about this many characters if it says so. */
  String diff(int limit);

  /** As {@link #diff(int)}, from an earlier save. By default it is from the start. */
  default String diff(Snapshot since, int limit) {
    return diff(limit);
  }

  /**
   * Looks at a save of the run's own workspace. By default it finds nothing, and the run has no
   * proof but its gates' results in the workspace.
   *
   * @param allowed for each file whose edits the user has allowed, the commit that holds them, or
   *     the state of a save that has none
   */
  default Inspection inspect(RunSpec spec, Snapshot save, Map<String, String> allowed) {
    return Inspection.NOTHING;
  }

  /**
   * The clean checkout of the run's own workspace, which must be present if the run has a gate
   * besides the review panel and {@link #inspect} says that it can check out. It is asked for once,
   * and does not block.
   */
  default Optional<CleanWorkspace> cleanWorkspace(RunSpec spec) {
    return Optional.empty();
  }

  /**
   * The change that a team of reviewers is to review: from where the start left a base, to the
   * start.
   *
   * @param base empty for the project's default branch
   * @param limit the most characters of diff
   * @return empty if the workspace has no history; findings are then not anchored
   */
  default Optional<Patch> patch(Optional<String> base, int limit) {
    return Optional.empty();
  }

  /**
   * Present for a {@link MergingWorkspace}, as a run with isolated members needs. Does not block.
   */
  default Optional<MergingWorkspace> merging() {
    return Optional.empty();
  }

  /**
   * Present for a {@link RewindableWorkspace}. Without it, a rewind of the run is refused. Does not
   * block, and may be called on any thread.
   */
  default Optional<RewindableWorkspace> rewindable() {
    return Optional.empty();
  }

  /** Called once a new workspace is ready: nobody has written there, and somebody is about to. */
  default void beforeFirstWork() {}

  /** Whether it was made anew and has had no save since, so that the run must repeat its setup. */
  default boolean needsSetup() {
    return false;
  }

  /** Called after each setup command that was not stopped, before the save. */
  default void afterSetup() {}

  /** Lets go of what it holds in this process. Its files stay. The last call; it must not block. */
  default void release() {}

  /** What the user should be told, since this was last asked. */
  default List<String> takeNotices() {
    return List.of();
  }
}
