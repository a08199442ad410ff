package dev.muster.core.engine.internal;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One engine's use of a journal, which it can give up without closing what others may share. */
final class EngineJournal implements Journal {
  private final Journal journal;
  private final Set<Runnable> pending = new LinkedHashSet<>();
  private volatile boolean givenUp;

  EngineJournal(Journal journal) {
    this.journal = journal;
  }

  /** Fails the calls that wait, and all later ones. Those that wait may yet take effect. */
  void giveUp() {
    List<Runnable> waiting;
    synchronized (pending) {
      givenUp = true;
      waiting = List.copyOf(pending);
    }
    waiting.forEach(Runnable::run);
  }

  @Override
  public CompletableFuture<Void> append(List<Append> appends) {
    return call(() -> journal.append(appends));
  }

  @Override
  public CompletableFuture<List<Entry>> readForwards(String stream, long after, int limit) {
    return call(() -> journal.readForwards(stream, after, limit));
  }

  @Override
  public CompletableFuture<List<Entry>> readBackwards(String stream, long before, int limit) {
    return call(() -> journal.readBackwards(stream, before, limit));
  }

  /** Nothing that closes waits for a follower, and cancelling one must reach the journal. */
  @Override
  public CompletableFuture<List<Entry>> follow(String stream, long after, int limit) {
    return journal.follow(stream, after, limit);
  }

  @Override
  public CompletableFuture<List<Head>> streams(String prefix, long before, int limit) {
    return call(() -> journal.streams(prefix, before, limit));
  }

  @Override
  public CompletableFuture<Void> saveFold(String stream, Fold fold) {
    return call(() -> journal.saveFold(stream, fold));
  }

  @Override
  public CompletableFuture<Void> delete(Lease lease) {
    return call(() -> journal.delete(lease));
  }

  @Override
  public CompletableFuture<Optional<Fold>> loadFold(String stream) {
    return call(() -> journal.loadFold(stream));
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    return givenUp
        ? CompletableFuture.failedFuture(away())
        : watch(journal.acquire(stream), journal::release);
  }

  /** Always passed on, so that a shared journal frees the lease when its store is back. */
  @Override
  public CompletableFuture<Void> release(Lease lease) {
    return watch(journal.release(lease), late -> {});
  }

  @Override
  public Duration downtime() {
    return journal.downtime();
  }

  @Override
  public void close() {
    journal.close();
  }

  @Override
  public String toString() {
    return journal.toString();
  }

  private <T extends @Nullable Object> CompletableFuture<T> call(
      Supplier<CompletableFuture<T>> call) {
    return givenUp ? CompletableFuture.failedFuture(away()) : watch(call.get(), late -> {});
  }

  private <T extends @Nullable Object> CompletableFuture<T> watch(
      CompletableFuture<T> call, Consumer<T> ifLate) {
    if (call.isDone()) {
      return call;
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    Runnable fail = () -> result.completeExceptionally(away());
    synchronized (pending) {
      if (givenUp) {
        fail.run();
      } else {
        pending.add(fail);
      }
    }
    call.whenComplete(
        (value, failure) -> {
          synchronized (pending) {
            pending.remove(fail);
          }
          if (failure != null) {
            result.completeExceptionally(failure);
          } else if (!result.complete(value)) {
            ifLate.accept(value);
          }
        });
    return result;
  }

  private static JournalException away() {
    return new JournalException(
        JournalException.Kind.UNAVAILABLE, "Muster was closed while the journal's store was away");
  }
}
