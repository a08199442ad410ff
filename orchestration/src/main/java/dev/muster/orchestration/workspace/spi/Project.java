package dev.muster.orchestration.workspace.spi;

import dev.muster.core.MusterException;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;

/**
 * What teams work on. The default is a git repository; a test can supply one that touches no file.
 * Every method may block, and name the cause of a failure in a {@link MusterException}.
 */
public interface Project {
  /** Refuses, creating nothing, a run that could not work here. Called by {@code Muster.start}. */
  void check(RunSpec spec);

  /** Makes the place where a run works. Called on the executor for blocking work. */
  Workspace open(String run, RunSpec spec);

  /**
   * Takes up the workspace that an earlier host made for this run, first ending any command that it
   * left running there. Changes made since the last save are kept, and the next save finds them.
   */
  Workspace reopen(String run, RunSpec spec, Site site, Snapshot latest);

  /**
   * Removes whatever an {@link #open} that a crash cut short had made. No member has worked there.
   */
  default void discard(String run, RunSpec spec) {}

  /**
   * The folder that a run in place works in, spelt the same for every path to it, so that two runs
   * never work in place on it at once. Called after {@link #check}.
   */
  String checkoutId();
}
