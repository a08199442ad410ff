package dev.muster.orchestration.run.internal;

import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.Revisions;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.apply.internal.SavedWork;
import dev.muster.orchestration.apply.internal.WorkReader;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.internal.GitCommands;
import dev.muster.orchestration.workspace.internal.GitProject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Finds in a run's events the two saves that its change lies between. Thread-safe; calls block.
 *
 * @param remotes those through which this host's fleets move their commits
 */
public record RunChanges(RunStore store, GitProject project, List<String> remotes) {
  /**
   * A run's change, as far as it was saved.
   *
   * @param iteration empty for the latest
   * @param alone whether to leave out what earlier iterations did
   */
  public SavedWork read(String run, OptionalInt iteration, boolean alone) {
    RunStore.Stored stored = store.loadOwn(run);
    RunState latest = stored.folded().state();
    int number = iteration.orElse(latest.iteration());
    if (iteration.isPresent() && (number < 1 || number > latest.iteration())) {
      throw new IllegalArgumentException(
          "run " + run + " has no iteration " + number + "; it has begun " + latest.iteration());
    }
    RunState state = number == latest.iteration() ? latest : before(stored, number + 1);
    SavedWork.Account account =
        new SavedWork.Account(
            stored.spec().goal(), state.answer(), state.evidence(), number, notices(latest));
    WorkReader reader = new WorkReader(project, run);
    Site site = state.site().orElse(null);
    if (site == null) {
      return reader.nothing(account);
    }
    Snapshot from = site.start();
    if (alone) {
      // If the user's work was merged in meanwhile, that is no part of what the iteration did.
      RunState earlier = before(stored, number);
      boolean sameBase = earlier.site().map(Site::start).equals(Optional.of(from));
      from = earlier.saved().filter(save -> sameBase).orElse(from);
    }
    return reader.read(
        site,
        from,
        state.saved().orElseThrow(),
        account,
        Optional.of(remotes).filter(any -> store.isExternal(run)));
  }

  /** An iteration that a rewind took back begins again, and the last beginning counts. */
  private static RunState before(RunStore.Stored stored, int iteration) {
    RunState state = RunState.initial();
    RunState found = state;
    for (RunEvent event : stored.events()) {
      if (event instanceof RunEvent.IterationStarted e && e.iteration() == iteration) {
        found = state;
      }
      state = state.apply(event);
    }
    return found;
  }

  private List<String> notices(RunState state) {
    RunResult result = state.result().orElse(null);
    if (result == null) {
      return List.of("the run has not ended; this has only the work that it has saved");
    }
    List<String> notices = new ArrayList<>();
    if (result.outcome() != RunOutcome.COMPLETED) {
      notices.add("the run did not complete: " + result.reason());
    }
    if (!result.unmerged().isEmpty()) {
      notices.add(
          "this lacks the work of " + Excerpts.some(result.unmerged()) + ", which was not merged");
    }
    if (result.branch().isPresent()
        && hasMoved(result.branch().get(), state.saved().orElseThrow())) {
      notices.add("this is the work as the run saved it; its branch has moved since");
    }
    return List.copyOf(notices);
  }

  private boolean hasMoved(String branch, Snapshot saved) {
    Optional<String> tip = new Revisions(Git.find(project.folder())).find(GitCommands.ref(branch));
    return tip.isPresent() && !tip.equals(saved.commit());
  }
}
