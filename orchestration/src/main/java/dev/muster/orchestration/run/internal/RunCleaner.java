package dev.muster.orchestration.run.internal;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.internal.Failures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.CleanOptions;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.run.spi.RunFormat;
import dev.muster.orchestration.workspace.domain.Cleanup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Has the project remove what runs have left, as far as the journal says that they have ended; and
 * if asked, deletes their history and checkpoints. Every method blocks.
 *
 * @param chats the names of the worktrees that are chats', and not its to judge
 */
public record RunCleaner(
    RunStore store, Optional<Checkpoints> checkpoints, CleanOptions options, Set<String> chats) {
  /** The team under which a review's sessions are stored is this and the review's id. */
  private static final String REVIEW = "review-";

  public Cleanup clean() {
    Optional<String> only = options.run();
    Map<String, RunSummary> known = new HashMap<>();
    read(() -> store.list(0, Integer.MAX_VALUE)).forEach(run -> known.put(run.run(), run));
    Map<String, List<String>> leftovers = new TreeMap<>(store.project().leftovers());
    leftovers.keySet().removeAll(chats);
    leftovers
        .keySet()
        .removeIf(run -> !known.containsKey(run) && read(() -> store.isOfAnotherProject(run)));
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
    return options.forget() ? all.plus(forget(emptied)) : all;
  }

  /** All at once, since each call rewrites the store. */
  private void dropCheckpoints(List<String> removed) {
    Path[] folders = removed.stream().map(Path::of).toArray(Path[]::new);
    if (folders.length > 0 && checkpoints.isPresent()) {
      await(checkpoints.get().forget(folders[0], folders));
    }
  }

  /** Under the run's lease, so that no rewind takes the run up meanwhile. */
  private Cleanup clean(String run, boolean readable, List<String> folders) {
    HeldLeases leases = new HeldLeases(store.engine());
    try {
      await(leases.acquire(RunFormat.stream(run), "run " + run + " is running"));
      Optional<String> reasonToKeep = readable ? reasonToKeep(run) : Optional.empty();
      if (reasonToKeep.isPresent()) {
        return keeping(run, folders, reasonToKeep.get());
      }
      return options.force() ? store.project().cleanByForce(run) : store.project().clean(run);
    } catch (MusterException e) {
      return keeping(run, folders, Failures.describe(e));
    } finally {
      await(leases.release());
    }
  }

  /** A run with no folder is named itself, if there was more to remove of it than folders. */
  private Cleanup keeping(String run, List<String> folders, String reason) {
    return Cleanup.keeping(folders.isEmpty() && options.forget() ? List.of(run) : folders, reason);
  }

  private Optional<String> reasonToKeep(String run) {
    RunState state = read(() -> store.load(run)).folded().state();
    if (state.result().isEmpty() && store.isExternal(run)) {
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

  private Cleanup forget(List<String> runs) {
    List<String> members = runs.stream().flatMap(run -> sessionsOf(run).stream()).toList();
    checkpoints.ifPresent(all -> await(all.forgetSessions(members)));
    Cleanup done = Cleanup.NOTHING;
    for (String run : runs) {
      try {
        delete(RunFormat.stream(run), () -> deleteOtherStreams(run));
        done = done.plus(Cleanup.forgetting(run));
      } catch (MusterException e) {
        done = done.plus(Cleanup.keeping(List.of(run), Failures.describe(e)));
      }
    }
    return done;
  }

  private void deleteOtherStreams(String run) {
    Stream<String> panels =
        read(() -> store.reviews().of(run)).stream()
            .flatMap(review -> review.review().stream())
            .map(id -> REVIEW + id);
    Stream.concat(
            Stream.concat(panels, Stream.of(run))
                .flatMap(team -> sessionsOf(team).stream())
                .map(SessionRegistry::stream),
            Stream.of(
                PanelReviews.stream(run), RunFormat.traceStream(run), store.external().stream(run)))
        .toList()
        .forEach(stream -> delete(stream, () -> {}));
  }

  private List<String> sessionsOf(String team) {
    return read(() -> store.sessions().ofTeam(team));
  }

  /**
   * What depends on a stream goes before it, so that a deletion that was cut short can be repeated.
   */
  private void delete(String stream, Runnable first) {
    HeldLeases leases = new HeldLeases(store.engine());
    try {
      Journal.Lease lease = await(leases.acquire(stream, stream + " is in use"));
      first.run();
      store.engine().journalCalls().await(() -> store.engine().journal().delete(lease));
    } finally {
      await(leases.release());
    }
  }

  private <T> T read(Supplier<CompletionStage<T>> call) {
    return store.engine().journalCalls().await(call);
  }

  private <T> T await(CompletableFuture<T> future) {
    return store.engine().scheduler().await(future);
  }
}
