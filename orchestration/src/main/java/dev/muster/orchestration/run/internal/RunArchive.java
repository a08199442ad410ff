package dev.muster.orchestration.run.internal;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Futures;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.RunReport;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.workspace.internal.StateLayout;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Answers questions about a project's stored runs, whoever drives them. Thread-safe; calls block.
 */
public final class RunArchive {
  private static final Duration ENDED_RUNS_LIMIT = Duration.ofSeconds(5);

  private final Engine engine;
  private final RunStore store;
  private final PendingReads reads = new PendingReads();
  private final Set<String> over = ConcurrentHashMap.newKeySet();
  private CompletableFuture<Void> readingEnds = CompletableFuture.allOf();

  public RunArchive(RunStore store) {
    this.engine = store.engine();
    this.store = store;
  }

  public List<RunSummary> list(int skip, int limit) {
    return engine.journalCalls().await(() -> store.list(skip, limit));
  }

  /** Empty if the project has no such run. */
  public Optional<RunLog> log(String id) {
    return ActiveRuns.isId(id)
        ? engine
            .journalCalls()
            .await(() -> store.startedHere(id))
            .map(started -> new JournalRunLog(store, reads, started))
        : Optional.empty();
  }

  public RunReport report(String id, Optional<String> member, boolean withText) {
    RunStore.Stored stored = store.loadOwn(id);
    Optional<String> name = member.map(given -> Rosters.member(stored.spec().team(), given).name());
    return engine.journalCalls().await(() -> new RunReporter(store, withText).report(stored, name));
  }

  /** A radar must not be held up, so if the journal does not answer, what it last said stands. */
  public synchronized Set<Path> ofEndedRuns(Collection<Path> folders) {
    List<Path> worktrees = folders.stream().filter(StateLayout::isWorktree).toList();
    List<String> runs = worktrees.stream().map(StateLayout::runOf).distinct().toList();
    if (readingEnds.isDone() && !runs.isEmpty()) {
      over.retainAll(runs);
      readingEnds = Futures.allSettled(runs.stream().map(this::readEnd).toList());
      CompletableFuture<Void> waited = readingEnds.copy();
      Scheduler.Timer timer =
          engine.scheduler().schedule(ENDED_RUNS_LIMIT, () -> waited.complete(null));
      try {
        engine.scheduler().await(waited);
      } finally {
        timer.cancel();
      }
    }
    return worktrees.stream()
        .filter(folder -> over.contains(StateLayout.runOf(folder)))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** A run that is rewound is over no longer. */
  private CompletableFuture<Boolean> readEnd(String run) {
    return Futures.<Boolean>guard(() -> store.isOver(run))
        .thenApply(isOver -> isOver ? over.add(run) : over.remove(run));
  }

  /** Fails the logs' waiting reads, and all later ones. Does not block. */
  public void close() {
    reads.close(engine::runOffScheduler);
  }
}
