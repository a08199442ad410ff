package dev.muster.checkpoint;

import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.core.Subscription;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Listeners;
import dev.muster.core.internal.Futures;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The calls that are under way, so that a host can cancel one and a close can wait for all, and the
 * listeners that hear of them. Thread-safe.
 */
final class CheckpointCalls {
  private static final int MOST_REPLAYED = 100;

  private final Engine engine;
  private final Listeners<CheckpointEvent> listeners;
  private final Map<ProgressMonitor, CompletableFuture<?>> running = new HashMap<>();

  /** The calls of turns, which a close does not cancel. */
  private final Set<ProgressMonitor> ofTurns = new HashSet<>();

  /** The sessions whose turn has begun here and is still to be ended. */
  private final Set<String> inTurn = new HashSet<>();

  private boolean closed;

  /** Recovery starts before a host can subscribe, so what it found is kept for later listeners. */
  private final Deque<CheckpointEvent> replayed = new ArrayDeque<>();

  CheckpointCalls(Engine engine) {
    this.engine = engine;
    this.listeners = new Listeners<>(engine, CheckpointEvent.Missed::new);
  }

  Subscription subscribe(Executor executor, Consumer<? super CheckpointEvent> listener) {
    synchronized (replayed) {
      return listeners.add(executor, listener, List.copyOf(replayed));
    }
  }

  private void publish(CheckpointEvent event) {
    synchronized (replayed) {
      if (!(event instanceof CheckpointEvent.Progress
          || event instanceof CheckpointEvent.TurnRecorded)) {
        if (replayed.size() == MOST_REPLAYED) {
          replayed.removeFirst();
        }
        replayed.addLast(event);
      }
      listeners.publish(event);
    }
  }

  /**
   * Begins a call on the executor for blocking work. Cancelling its future stops its work.
   *
   * @throws IllegalStateException after {@link #close}
   */
  <T> CompletableFuture<T> start(Function<ProgressMonitor, CompletableFuture<T>> call) {
    return tryStart(call).orElseThrow(CheckpointCalls::closed);
  }

  /** As {@link #start}, for work that is done when it returns. */
  CompletableFuture<Void> run(Consumer<ProgressMonitor> work) {
    return start(
        monitor -> {
          work.accept(monitor);
          return CompletableFuture.allOf();
        });
  }

  /**
   * As {@link #start}, but a cancel only asks the work to stop, and the future still says how it
   * ended.
   */
  <T> CompletableFuture<T> startWithFinalOutcome(
      Function<ProgressMonitor, CompletableFuture<T>> call) {
    CompletableFuture<Void> stop = new CompletableFuture<>();
    CompletableFuture<T> result =
        new CompletableFuture<>() {
          @Override
          public boolean cancel(boolean interrupt) {
            stop.complete(null);
            return false;
          }
        };
    start(
            monitor -> {
              stop.thenRun(monitor::cancel);
              return call.apply(monitor);
            })
        .whenComplete((value, failure) -> Futures.settle(result, value, failure));
    return result;
  }

  /** As {@link #start}, for the call with which a session's turn begins. */
  <T> CompletableFuture<T> beginTurn(
      String session, Function<ProgressMonitor, CompletableFuture<T>> call) {
    return tryStart(
            call,
            monitor -> {
              if (!closed) {
                inTurn.add(session);
                ofTurns.add(monitor);
              }
              return !closed;
            })
        .orElseThrow(CheckpointCalls::closed);
  }

  /** As {@link #start}, but a turn that began before {@link #close} may end after it. */
  <T> CompletableFuture<T> endTurn(
      String session, Function<ProgressMonitor, CompletableFuture<T>> call) {
    return tryStart(call, monitor -> (inTurn.remove(session) || !closed) && ofTurns.add(monitor))
        .orElseThrow(CheckpointCalls::closed);
  }

  private static IllegalStateException closed() {
    return new IllegalStateException("these checkpoints are closed");
  }

  /** Empty after {@link #close}. */
  <T> Optional<CompletableFuture<T>> tryStart(
      Function<ProgressMonitor, CompletableFuture<T>> call) {
    return tryStart(call, monitor -> !closed);
  }

  private <T> Optional<CompletableFuture<T>> tryStart(
      Function<ProgressMonitor, CompletableFuture<T>> call, Predicate<ProgressMonitor> admit) {
    ProgressMonitor monitor = new ProgressMonitor(this::publish);
    CompletableFuture<T> done = new CompletableFuture<>();
    synchronized (this) {
      if (!admit.test(monitor)) {
        return Optional.empty();
      }
      running.put(monitor, done);
    }
    CompletableFuture<T> result = engine.forHost(done);
    result.whenComplete((value, failure) -> monitor.cancel());
    BlockingCall.start(engine.executor(), () -> call.apply(monitor))
        .result()
        .thenCompose(Function.identity())
        .whenComplete(
            (value, failure) -> {
              synchronized (this) {
                running.remove(monitor);
                ofTurns.remove(monitor);
              }
              Futures.settle(done, value, failure);
            });
    return Optional.of(result);
  }

  /** Refuses new calls, and cancels all but those of turns. */
  synchronized void close() {
    closed = true;
    running.keySet().stream()
        .filter(call -> !ofTurns.contains(call))
        .forEach(ProgressMonitor::cancel);
  }

  /** Whether it is closed, and no turn is left that will call. */
  synchronized boolean isOver() {
    return closed && inTurn.isEmpty();
  }

  /** Gives up on the turns that have not ended. */
  synchronized void abandonTurns() {
    inTurn.clear();
  }

  /** Completes when the calls so far have ended, and never fails. */
  synchronized CompletableFuture<Void> ended() {
    return Futures.allSettled(List.copyOf(running.values()));
  }
}
