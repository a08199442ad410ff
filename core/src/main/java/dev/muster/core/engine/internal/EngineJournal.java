package dev.muster.core.engine.internal;

import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A journal whose waiting calls one engine can fail, without closing what others may share. */
final class EngineJournal extends ForwardingJournal {
  private final Journal journal;
  private final Set<Runnable> pending = new LinkedHashSet<>();
  private volatile boolean givenUp;

  EngineJournal(Journal journal) {
    super(journal);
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

  /** Nothing that closes waits for a follower, and cancelling one must reach the journal. */
  @Override
  public CompletableFuture<List<Entry>> follow(String stream, long after, int limit) {
    return journal.follow(stream, after, limit);
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    return givenUp
        ? CompletableFuture.failedFuture(closedDuringOutage())
        : failOnGiveUp(journal.acquire(stream), journal::release);
  }

  /** Always passed on, so that a shared journal frees the lease when its store is back. */
  @Override
  public CompletableFuture<Void> release(Lease lease) {
    return failOnGiveUp(journal.release(lease), late -> {});
  }

  @Override
  protected <T extends @Nullable Object> CompletableFuture<T> forward(
      Supplier<CompletableFuture<T>> call) {
    return givenUp
        ? CompletableFuture.failedFuture(closedDuringOutage())
        : failOnGiveUp(call.get(), late -> {});
  }

  private <T extends @Nullable Object> CompletableFuture<T> failOnGiveUp(
      CompletableFuture<T> call, Consumer<T> ifLate) {
    if (call.isDone()) {
      return call;
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    Runnable fail = () -> result.completeExceptionally(closedDuringOutage());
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

  private static JournalException closedDuringOutage() {
    return new JournalException(
        JournalException.Kind.UNAVAILABLE, "Muster was closed while the journal's store was away");
  }
}
