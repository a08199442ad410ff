package dev.muster.orchestration.run.internal;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.CleanOptions;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.workspace.domain.Cleanup;
import dev.muster.orchestration.workspace.spi.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Has the project remove what runs have left, as far as the journal says that they have ended. */
record Housekeeping(
    Engine engine,
    RunStore store,
    Project project,
    RunEraser eraser,
    Optional<Checkpoints> checkpoints,
    CleanOptions options) {
  /** Blocks. */
  Cleanup clean() {
    Optional<String> only = options.run();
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
    Set<String> runs = new TreeSet<>(leftovers.keySet());
    if (options.forget() || options.force()) {
      runs.addAll(known.keySet());
    }
    Cleanup all = Cleanup.NOTHING;
    List<String> emptied = new ArrayList<>();
    for (String run : only.map(Set::of).orElse(runs)) {
      List<String> folders = leftovers.getOrDefault(run, List.of());
      boolean readable = known.containsKey(run) && known.get(run).problem().isEmpty();
      Cleanup done =
          readable || only.isPresent()
              ? clean(run, readable, folders)
              : keeping(
                  run,
                  folders,
                  "the journal cannot say whether run "
                      + run
                      + " has ended; name the run to remove it anyway");
      if (done.kept().isEmpty() && known.containsKey(run)) {
        emptied.add(run);
      }
      all = all.plus(done);
    }
    dropCheckpoints(all.removed());
    return options.forget() ? all.plus(eraser.erase(emptied, checkpoints)) : all;
  }

  /** All at once, since each call rewrites the store. */
  private void dropCheckpoints(List<String> removed) {
    Path[] folders = removed.stream().map(Path::of).toArray(Path[]::new);
    if (folders.length > 0 && checkpoints.isPresent()) {
      engine.scheduler().await(checkpoints.get().forget(folders[0], folders));
    }
  }

  /** Under the run's lease, so that no rewind takes the run up meanwhile. */
  private Cleanup clean(String run, boolean readable, List<String> folders) {
    Leases leases = new Leases(engine);
    try {
      engine.scheduler().await(leases.acquire(RunStore.stream(run), "run " + run + " is running"));
      Optional<String> objection = readable ? objection(run) : Optional.empty();
      if (objection.isPresent()) {
        return keeping(run, folders, objection.get());
      }
      return options.force() ? project.cleanByForce(run) : project.clean(run);
    } catch (MusterException e) {
      return keeping(run, folders, Failures.describe(e));
    } finally {
      engine.scheduler().await(leases.release());
    }
  }

  /** A run with no folder is named itself, if there was more to remove of it than folders. */
  private Cleanup keeping(String run, List<String> folders, String reason) {
    return Cleanup.keeping(folders.isEmpty() && options.forget() ? List.of(run) : folders, reason);
  }

  private Optional<String> objection(String run) {
    RunState state = engine.journalCalls().await(() -> store.load(run)).folded().state();
    if (state.result().isEmpty()
        && engine.journalCalls().await(() -> Hosted.find(engine, run)).isPresent()) {
      // A fleet's run holds no lease here, however alive it is.
      return Optional.of("run " + run + " has not ended, and a fleet drives it");
    }
    if (options.force() || state.isOver()) {
      return Optional.empty();
    }
    if (state.result().isEmpty()) {
      return Optional.of("run " + run + " has not ended, and can be resumed");
    }
    return options.run().isPresent()
        ? Optional.empty()
        : Optional.of("run " + run + " can be resumed; name it to remove it anyway");
  }
}
