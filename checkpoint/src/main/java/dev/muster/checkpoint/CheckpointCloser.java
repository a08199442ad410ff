package dev.muster.checkpoint;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Closes checkpoints: at once; or, if turns are running, with the last of them. A turn whose end is
 * not recorded has only conflicts to rewind, and a host may close its sessions second. Thread-safe.
 *
 * @param release lets go of the folders and the store
 * @param ownsPool whether the executor's threads are ours, and so cannot join themselves
 */
record CheckpointCloser(
    Engine engine,
    CheckpointCalls calls,
    Supplier<CompletableFuture<Void>> release,
    boolean ownsPool) {
  void close() {
    calls.close();
    if (calls.isOver()) {
      engine.closeAfter(released());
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

  private CompletableFuture<Void> released() {
    return calls.ended().thenCompose(ended -> release.get());
  }
}
