package dev.muster.orchestration.workspace.spi;

import dev.muster.core.MusterException;
import dev.muster.orchestration.run.domain.RunSpec;

/**
 * What teams work on. The default is a git repository; a test can supply one that touches no file.
 * Both methods may block, and name the cause of a failure in a {@link MusterException}.
 */
public interface Project {
  /** Refuses, creating nothing, a run that could not work here. Called by {@code Muster.start}. */
  void check(RunSpec spec);

  /** Makes the place where a run works. Called on the executor for blocking work. */
  Workspace open(String run, RunSpec spec);

  /**
   * The same for every path to one checkout and for no other, so that two runs never work in place
   * on it at once. Called after {@link #check}.
   */
  String checkoutId();
}
