package dev.muster.core.engine.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The ways in which drivers use an engine's journal. A call that outlasts the time limit fails as
 * one to a store that is away does.
 */
public final class JournalCalls {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  private final Engine engine;

  JournalCalls(Engine engine) {
    this.engine = engine;
  }

  /** The same outcome, on the scheduler and within the limit. */
  public <T> CompletableFuture<T> timed(Supplier<? extends CompletionStage<T>> call) {
    return engine.within(
        LIMIT,
        "the journal",
        why -> new JournalException(JournalException.Kind.UNAVAILABLE, why),
        call);
  }

  /** Blocks for a {@link #timed} call. */
  public <T> T await(Supplier<? extends CompletionStage<T>> call) {
    return engine.scheduler().await(timed(call));
  }

  /**
   * As {@link #timed}, for a call that takes a lease. One that comes after the limit is let go, or
   * it would be held for as long as the host lives.
   */
  public <T> CompletableFuture<T> hold(
      Supplier<? extends CompletionStage<T>> call, Function<T, Journal.Lease> lease) {
    CompletableFuture<T> acquiring = Futures.guard(call);
    return this.<T>timed(() -> acquiring)
        .whenComplete(
            (result, failure) -> {
              if (failure != null) {
                acquiring.thenApply(lease).thenAccept(engine.journal()::release);
              }
            });
  }

  public CompletableFuture<Journal.Lease> acquire(String stream) {
    return hold(() -> engine.journal().acquire(stream), Function.identity());
  }

  /** Empty if the stream is held, here or in another process. */
  public CompletableFuture<Optional<Journal.Lease>> acquireIfFree(String stream) {
    return acquire(stream)
        .thenApply(Optional::of)
        .exceptionallyCompose(
            failure -> isHeld(failure) ? completedFuture(Optional.empty()) : failedFuture(failure));
  }

  /** Does work under a stream's lease, and lets that go however it ends. Empty if it is held. */
  public <T> CompletableFuture<Optional<T>> withLeaseIfFree(
      String stream, Function<Journal.Lease, CompletableFuture<T>> work) {
    return acquireIfFree(stream)
        .thenCompose(
            lease -> {
              if (lease.isEmpty()) {
                return completedFuture(Optional.empty());
              }
              CompletableFuture<T> done = Futures.guard(() -> work.apply(lease.get()));
              return Futures.allSettled(List.of(done))
                  .thenCompose(ended -> Futures.allSettled(List.of(release(lease.get()))))
                  .thenCombine(done, (released, value) -> Optional.of(value));
            });
  }

  /** What follows this prefix in the name of each stream that has it, newest first. */
  public CompletableFuture<List<String>> names(String prefix) {
    return names(prefix, Long.MAX_VALUE, new ArrayList<>());
  }

  private CompletableFuture<List<String>> names(String prefix, long before, List<String> found) {
    return timed(() -> engine.journal().streams(prefix, before, Journal.MAX_PAGE))
        .thenCompose(
            heads -> {
              heads.forEach(head -> found.add(head.stream().substring(prefix.length())));
              return heads.size() < Journal.MAX_PAGE
                  ? completedFuture(found)
                  : names(prefix, heads.get(heads.size() - 1).ordinal(), found);
            });
  }

  public CompletableFuture<Void> release(Journal.Lease lease) {
    return timed(() -> engine.journal().release(lease));
  }

  /** The position of a stream's last event, or 0. It is not timed. */
  public CompletableFuture<Long> end(String stream) {
    return engine
        .journal()
        .readBackwards(stream, Long.MAX_VALUE, 1)
        .thenApply(last -> last.isEmpty() ? 0 : last.get(0).position());
  }

  /**
   * Makes and saves a fold off the scheduler. It is only a shortcut, so a failure is of no account.
   */
  public void saveFold(String stream, Supplier<Journal.Fold> fold) {
    engine.runOffScheduler(
        () -> Futures.guard(() -> engine.journal().saveFold(stream, fold.get())));
  }

  /** Whether a failure says that the store is away, and so may pass. */
  public static boolean isOutage(Throwable failure) {
    return Failures.unwrap(failure) instanceof JournalException e
        && e.kind() == JournalException.Kind.UNAVAILABLE;
  }

  /** Whether a failure says that the stream has another driver. */
  public static boolean isHeld(Throwable failure) {
    return Failures.unwrap(failure) instanceof JournalException e
        && e.kind() == JournalException.Kind.HELD;
  }
}
