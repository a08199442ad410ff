package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.workspace.internal.Job;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Futures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** The calls that are under way, so that a host can cancel one and a close can wait for all. */
public final class Calls {
  private final Engine engine;
  private final Consumer<CheckpointEvent> listeners;
  private final Map<Job, CompletableFuture<?>> running = new HashMap<>();
  private boolean closed;

  public Calls(Engine engine, Consumer<CheckpointEvent> listeners) {
    this.engine = engine;
    this.listeners = listeners;
  }

  /**
   * Begins a call on the executor for blocking work. Cancelling its future cancels the job.
   *
   * @throws IllegalStateException after {@link #close}
   */
  public <T> CompletableFuture<T> start(Function<Job, CompletableFuture<T>> call) {
    return tryStart(call)
        .orElseThrow(() -> new IllegalStateException("these checkpoints are closed"));
  }

  /**
   * As {@link #start}, but a cancel only asks the job to stop, and the future still says how it
   * ended.
   */
  public <T> CompletableFuture<T> startToTheEnd(Function<Job, CompletableFuture<T>> call) {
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
            job -> {
              stop.thenRun(job::cancel);
              return call.apply(job);
            })
        .whenComplete((value, failure) -> Futures.settle(result, value, failure));
    return result;
  }

  /** Empty after {@link #close}. */
  public <T> Optional<CompletableFuture<T>> tryStart(Function<Job, CompletableFuture<T>> call) {
    Job job = new Job(listeners);
    CompletableFuture<T> done = new CompletableFuture<>();
    synchronized (this) {
      if (closed) {
        return Optional.empty();
      }
      running.put(job, done);
    }
    CompletableFuture<T> result = engine.forHost(done);
    result.whenComplete((value, failure) -> job.cancel());
    BlockingCall.start(engine.executor(), () -> call.apply(job))
        .result()
        .thenCompose(Function.identity())
        .whenComplete(
            (value, failure) -> {
              synchronized (this) {
                running.remove(job);
              }
              Futures.settle(done, value, failure);
            });
    return Optional.of(result);
  }

  /** Cancels every call. Completes when all have ended, and never fails. */
  public synchronized CompletableFuture<Void> close() {
    closed = true;
    running.keySet().forEach(Job::cancel);
    return Futures.allSettled(List.copyOf(running.values()));
  }
}
