package dev.muster.orchestration;

import dev.muster.core.Subscription;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunState;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** A team at work on a goal. Thread-safe. It may gain methods, so only Muster implements it. */
public interface Run {
  String id();

  /**
   * Tells a listener of the run's events in order, on the given executor, from the first one; of
   * {@link RunEvent.MemberActivity}, only from now on. The last is {@link RunEvent.RunEnded}, even
   * if a broken journal could not store it. A listener that throws is logged and keeps listening;
   * one that falls 10,000 events behind gets {@link RunEvent.Missed}.
   */
  Subscription subscribe(Executor executor, Consumer<? super RunEvent> listener);

  /** The state as of the latest event. */
  RunState state();

  /**
   * Aborts the running turn or command, commits the work so far, and ends the run as cancelled.
   * Returns at once. Does nothing if the run is already ending.
   */
  void cancel();

  /**
   * Lets the running turn or command finish and be saved, then starts nothing until {@link
   * #resume}. The time budget stands still meanwhile. Closing Muster leaves a run that was told to
   * pause for {@link Muster#resume}, where it would cancel any other.
   *
   * @return true once it has paused; false if it ended or was resumed first
   */
  CompletableFuture<Boolean> pause();

  /** Undoes {@link #pause}. */
  void resume();

  /**
   * Completes, on the executor for blocking work, when the run has ended and its agents are gone.
   * It fails only with a {@link CancellationException}, when Muster is closed on a paused run:
   * every way to end is an outcome.
   */
  CompletableFuture<RunResult> result();

  /**
   * Waits for the {@link #result}.
   *
   * @throws CancellationException if the thread is interrupted; the run goes on
   */
  RunResult await();
}
