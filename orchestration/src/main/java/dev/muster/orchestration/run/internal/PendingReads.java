package dev.muster.orchestration.run.internal;

import dev.muster.core.journal.spi.JournalException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * The reads of runs' logs that hosts are waiting for. A closed engine runs nothing, and a shared
 * journal outlives it, so nothing else would ever end them. Thread-safe.
 */
@SuppressWarnings("CollectionUndefinedEquality") // A read is equal only to itself.
final class PendingReads {
  private final Set<CompletableFuture<?>> waiting = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  <T> CompletableFuture<T> start(Supplier<CompletableFuture<T>> call) {
    if (closed) {
      return CompletableFuture.failedFuture(closing());
    }
    CompletableFuture<T> read = call.get();
    waiting.add(read);
    read.whenComplete((value, failure) -> waiting.remove(read));
    if (closed) {
      read.completeExceptionally(closing());
    }
    return read;
  }

  /** Fails the reads that wait, on the executor, and all later ones. */
  void close(Executor executor) {
    closed = true;
    waiting.forEach(read -> executor.execute(() -> read.completeExceptionally(closing())));
  }

  private static JournalException closing() {
    return new JournalException(JournalException.Kind.CLOSED, "this Muster is closed");
  }
}
