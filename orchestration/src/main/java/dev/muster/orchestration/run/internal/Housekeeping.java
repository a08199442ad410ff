package dev.muster.orchestration.run.internal;

import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Failures;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.workspace.domain.Cleanup;
import dev.muster.orchestration.workspace.spi.Project;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Has the project remove what runs have left, as far as the journal says that they have ended. */
record Housekeeping(Engine engine, RunStore store, Project project) {
  /** Blocks. */
  Cleanup clean(Optional<String> only) {
    Map<String, RunSummary> known = new HashMap<>();
    engine
        .journalCalls()
        .await(() -> store.list(0, Integer.MAX_VALUE))
        .forEach(run -> known.put(run.run(), run));
    Map<String, List<String>> leftovers = new TreeMap<>(project.leftovers());
    leftovers
        .keySet()
        .removeIf(
            run ->
                !known.containsKey(run)
                    && engine.journalCalls().await(() -> store.isAnothers(run)));
    only.filter(run -> !known.containsKey(run) && !leftovers.containsKey(run))
        .ifPresent(
            run -> {
              throw new UnknownIdException(
                  "there is no run '"
                      + Excerpts.line(run, 100)
                      + "' in this journal, and no worktree of one");
            });
    Cleanup all = Cleanup.NOTHING;
    for (String run : only.map(Set::of).orElse(leftovers.keySet())) {
      List<String> folders = leftovers.getOrDefault(run, List.of());
      boolean readable = known.containsKey(run) && known.get(run).problem().isEmpty();
      all =
          all.plus(
              readable || only.isPresent()
                  ? clean(run, readable, only.isPresent(), folders)
                  : Cleanup.keeping(
                      folders,
                      "the journal cannot say whether run "
                          + run
                          + " has ended; name the run to remove it anyway"));
    }
    return all;
  }

  /** Under the run's lease, so that no rewind takes the run up meanwhile. */
  private Cleanup clean(String run, boolean readable, boolean named, List<String> folders) {
    Leases leases = new Leases(engine);
    try {
      engine.scheduler().await(leases.acquire(RunStore.stream(run), "run " + run + " is running"));
      if (!readable) {
        return project.clean(run);
      }
      RunState state = engine.journalCalls().await(() -> store.load(run)).folded().state();
      if (state.result().isEmpty()) {
        return Cleanup.keeping(folders, "run " + run + " has not ended, and can be resumed");
      }
      return state.isOver() || named
          ? project.clean(run)
          : Cleanup.keeping(folders, "run " + run + " can be resumed; name it to remove it anyway");
    } catch (MusterException e) {
      return Cleanup.keeping(folders, Failures.describe(e));
    } finally {
      engine.scheduler().await(leases.release());
    }
  }
}
