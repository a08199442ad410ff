package dev.muster.orchestration.run.internal;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Futures;
import dev.muster.core.time.spi.Scheduler;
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
 * Tells the worktrees of runs that are over, without holding a radar up while the journal is away.
 */
final class EndedRuns {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Engine engine;
  private final RunStore store;
  private final Set<String> over = ConcurrentHashMap.newKeySet();
  private CompletableFuture<Void> reading = CompletableFuture.allOf();

  EndedRuns(Engine engine, RunStore store) {
    this.engine = engine;
    this.store = store;
  }

  /** Blocks. If the journal does not answer, what it last said stands. */
  synchronized Set<Path> among(Collection<Path> worktrees) {
    List<String> runs =
        worktrees.stream().flatMap(folder -> runOf(folder).stream()).distinct().toList();
    if (reading.isDone() && !runs.isEmpty()) {
      over.retainAll(runs);
      reading = Futures.allSettled(runs.stream().map(this::read).toList());
      CompletableFuture<Void> waited = reading.copy();
      Scheduler.Timer timer = engine.scheduler().schedule(PATIENCE, () -> waited.complete(null));
      try {
        engine.scheduler().await(waited);
      } finally {
        timer.cancel();
      }
    }
    return worktrees.stream()
        .filter(folder -> runOf(folder).filter(over::contains).isPresent())
        .collect(Collectors.toUnmodifiableSet());
  }

  /** A run that is rewound is over no longer. */
  private CompletableFuture<Boolean> read(String run) {
    return Futures.<Boolean>guard(() -> store.isOver(run))
        .thenApply(isOver -> isOver ? over.add(run) : over.remove(run));
  }

  /** A run's worktrees are {@code worktrees/<id>} and {@code worktrees/<id>.<member>}. */
  private static Optional<String> runOf(Path folder) {
    return Optional.of(folder)
        .filter(path -> path.resolveSibling("").endsWith("worktrees"))
        .map(path -> String.valueOf(path.getFileName()).replaceFirst("\\..*", ""));
  }
}
