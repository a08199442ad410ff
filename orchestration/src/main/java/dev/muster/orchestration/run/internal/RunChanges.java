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
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;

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
    NavigableMap<Integer, RunState> after = afterEachIteration(stored);
    after.put(latest.iteration(), latest);
    RunState state = after.getOrDefault(number, latest);
    SavedWork.Account account =
        new SavedWork.Account(
            stored.spec().goal(),
            state.answer(),
            state.evidence(),
            number,
            notices(latest),
            reports(after.headMap(number, false).values(), state));
    WorkReader reader = new WorkReader(project, run);
    Site site = state.site().orElse(null);
    if (site == null) {
      return reader.nothing(account);
    }
    Snapshot from = site.start();
    if (alone) {
      // If the user's work was merged in meanwhile, that is no part of what the iteration did.
      RunState earlier = after.getOrDefault(number - 1, RunState.initial());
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

  /**
   * The state that each but the last left. A follow-up is recorded before its first iteration, and
   * is no part of the one before. After a rewind, the last time counts.
   */
  private static NavigableMap<Integer, RunState> afterEachIteration(RunStore.Stored stored) {
    NavigableMap<Integer, RunState> after = new TreeMap<>();
    RunState state = RunState.initial();
    RunState ended = state;
    for (RunEvent event : stored.events()) {
      if (event instanceof RunEvent.FollowUpRequested) {
        after.putIfAbsent(ended.iteration(), ended);
      } else if (event instanceof RunEvent.IterationStarted e) {
        after.tailMap(e.iteration(), true).clear();
        after.putIfAbsent(e.iteration() - 1, state);
      }
      state = state.apply(event);
      ended = event instanceof RunEvent.RunEnded ? state : ended;
    }
    return after;
  }

  /** What was said on leaving the files as they were, as in answer to a question, is no report. */
  private static List<SavedWork.Report> reports(Collection<RunState> earlier, RunState last) {
    List<SavedWork.Report> reports = new ArrayList<>();
    Stream.concat(earlier.stream().filter(state -> state.result().isPresent()), Stream.of(last))
        .filter(state -> state.site().isPresent())
        .forEachOrdered(
            state -> {
              String base = state.site().orElseThrow().start().state();
              String tree = state.saved().orElseThrow().state();
              if (!tree.equals(reports.isEmpty() ? base : reports.get(reports.size() - 1).tree())) {
                reports.add(new SavedWork.Report(base, tree, state.answer().orElse("")));
              }
            });
    return List.copyOf(reports);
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
