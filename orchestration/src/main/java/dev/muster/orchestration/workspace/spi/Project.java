package dev.muster.orchestration.workspace.spi;

import dev.muster.core.MusterException;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Cleanup;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What teams work on. The default is a git repository; a test can supply one that touches no file.
 * Every method may block, and name the cause of a failure in a {@link MusterException}.
 */
public interface Project {
  /** Refuses, creating nothing, a run that could not work here. Called by {@code Muster.start}. */
  void check(RunSpec spec);

  /**
   * The spec of a new run, with any {@link RunSpec#start} fixed as a commit, so that nothing which
   * the user does later can move it. Called after {@link #check}. By default it refuses any start.
   */
  default RunSpec fixStart(RunSpec spec) {
    if (spec.start().isPresent() || spec.includesUncommitted()) {
      throw new MusterException("this project cannot start a run from a ref or uncommitted work");
    }
    return spec;
  }

  /** What a new run records of its project; by default nothing. Called after {@link #check}. */
  default Optional<ProjectId> id() {
    return Optional.empty();
  }

  /**
   * Whether a run that recorded this is the project's own. Others are neither listed nor touched.
   */
  default boolean owns(ProjectId startedIn) {
    return true;
  }

  /** The same for a run that recorded no project, by its own workspace. In doubt, it is. */
  default boolean owns(Site site) {
    return true;
  }

  /**
   * The folder of a workspace now, which may have moved with the project. Changes nothing.
   *
   * @throws MusterException if its run cannot be taken up in this project
   */
  default String locate(RunSpec spec, Optional<ProjectId> startedIn, Site site) {
    return site.folder();
  }

  /**
   * Refuses, changing nothing, to go on with an ended run from its own workspace at this site.
   *
   * @param mergesUsersWork whether {@link MergingWorkspace#mergeUsersWork} is to follow; by default
   *     that is refused
   */
  default void checkCanGoOn(String run, Site site, boolean mergesUsersWork) {
    if (mergesUsersWork) {
      throw new MusterException("this project cannot merge its user's work into a run's");
    }
  }

  /** Makes the run's own workspace. Called on the executor for blocking work. */
  Workspace open(String run, RunSpec spec);

  /**
   * Present for an {@link IsolatingProject}. Without it, a run with isolated members is refused.
   */
  default Optional<IsolatingProject> isolating() {
    return Optional.empty();
  }

  /**
   * Makes a workspace anew from its last save, if it is lost.
   *
   * @return empty if it is there to {@link #reopen}
   */
  default Optional<Workspace> rebuild(String run, RunSpec spec, Site site, Snapshot latest) {
    return Optional.empty();
  }

  /** The runs that have left anything, each with the folders of its workspaces. */
  default Map<String, List<String>> leftovers() {
    return Map.of();
  }

  /** Removes what a run that nobody drives has left, but never the only copy of any work. */
  default Cleanup clean(String run) {
    return Cleanup.NOTHING;
  }

  /** As {@link #clean}, but removes the only copy of work too. By default it does not. */
  default Cleanup cleanByForce(String run) {
    return clean(run);
  }

  /**
   * Takes up a workspace that an earlier host made for this run or one of its members, first ending
   * any command that it left running there. Changes made since the last save are kept, and the next
   * save finds them.
   */
  Workspace reopen(String run, RunSpec spec, Site site, Snapshot latest);

  /**
   * Removes whatever was made for a run that a crash or a failure kept from starting. No member has
   * worked there.
   */
  default void discard(String run, RunSpec spec) {}

  /**
   * The folder that a run in place works in, spelt the same for every path to it, so that two runs
   * never work in place on it at once. Called after {@link #check}.
   */
  String checkoutId();
}
