package dev.muster.checkpoint;

import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.checkpoint.timeline.internal.FolderLocks;
import dev.muster.checkpoint.timeline.internal.RunningTurns;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Closes checkpoints: at once; or, if turns are running, with the last of them. A turn whose end is
 * not recorded has only conflicts to rewind, and a host may close its sessions second. Thread-safe.
 *
 * @param store is closed last
 * @param ownsPool whether the executor's threads are ours, and so cannot join themselves
 */
record CheckpointCloser(
    Engine engine,
    CheckpointCalls calls,
    FolderLocks locks,
    RunningTurns turns,
    SnapshotStore store,
    boolean ownsPool) {
  void close() {
    calls.close();
    if (calls.isOver()) {
      engine.closeAfter(released());
    } else {
      engine.scheduler().await(unwatched());
    }
  }

  /** Takes the call that ends a turn, on its hook's thread. Blocks if that has threads to join. */
  CompletableFuture<Void> afterTurn(CompletableFuture<Void> end) {
    if (!calls.isOver()) {
      return end;
    }
    CompletableFuture<Void> released =
        Futures.allSettled(List.of(end)).thenCompose(ended -> released());
    if (ownsPool) {
      engine.closeAfter(released);
      return end;
    }
    return released
        .whenCompleteAsync((done, failure) -> engine.close(), engine::runOffScheduler)
        .thenCompose(closed -> end);
  }

  private CompletableFuture<Void> unwatched() {
    return calls.ended().thenCompose(ended -> locks.releaseAll(folder -> true));
  }

  private CompletableFuture<Void> released() {
    return unwatched()
        .thenRunAsync(
            () -> {
              turns.releaseAll();
              store.close();
            },
            engine::runOffScheduler);
  }
}
