package dev.muster.orchestration.workspace.spi;

import dev.muster.orchestration.workspace.domain.Snapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A run's clean checkout: a folder in which no member works, for its gates to prove what a save
 * holds. Its methods are called one at a time, on the executor for blocking work, and may be
 * interrupted. All but those that put back may be called while members work.
 */
public interface CleanWorkspace {
  /**
   * Makes the files those of a save and the run's copied ones. Nothing stays of what gates or
   * {@link #putBack} did.
   *
   * @return whether the run's setup commands have to run now
   */
  boolean checkOut(Snapshot save);

  /** Known once something is checked out. Does not block. */
  Path folder();

  /** Called once all setup commands have passed. What they made may serve the next gate too. */
  void afterSetup();

  /**
   * Undoes some of the edits that {@link Workspace#inspect} found in the save that is checked out.
   *
   * @param allowed as the inspection was given it
   */
  void putBack(List<String> paths, Map<String, String> allowed);

  /**
   * Called before {@link #putBack}, with the same paths. The setup may have built the edited tests,
   * or obeyed the edited configuration. If so, this starts again with the edits undone.
   *
   * @param withConfiguration false for a second try, after the setup failed with that undone
   * @return whether the run's setup commands have to run now
   */
  default boolean putBackBeforeSetup(
      List<String> paths, Map<String, String> allowed, boolean withConfiguration) {
    return false;
  }

  /** A command's output, without the secrets that only this folder has. */
  default String mask(String output) {
    return output;
  }

  /** Removes it, with whatever runs there. The last call, even if nothing was checked out. */
  void remove();
}
