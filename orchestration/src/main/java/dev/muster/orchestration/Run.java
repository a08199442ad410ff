package dev.muster.orchestration;

import dev.muster.core.MusterException;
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
   * Aborts the running turns or command, commits the work so far, and ends the run as cancelled.
   * Returns at once. Does nothing if the run is already ending.
   */
  void cancel();

  /**
   * Lets the running turns or command finish and be saved, then starts nothing until {@link
   * #resume}. The time budget stands still meanwhile. Closing Muster leaves a run that was told to
   * pause for {@link Muster#resume}, where it would cancel any other.
   *
   * @return true once it has paused; false if it ended or was resumed first
   */
  CompletableFuture<Boolean> pause();

  /** Undoes {@link #pause}. */
  void resume();

  /**
   * Adds to the goal. Each member's next prompt holds the message, and the run does not complete
   * before it has been read. No running turn is cut short.
   *
   * @return completes once it is durable; fails with a {@link MusterException} if the run is ending
   *     or being rewound, or a prompt would hold over 20,000 characters of messages
   * @throws IllegalArgumentException if it is blank
   */
  CompletableFuture<Void> send(String message);

  /**
   * As {@link #send(String)}, for one member alone. It is added to that member's next prompt, and a
   * member with no turn coming gets one for it. To steer a member at once, {@link #stop} it too.
   *
   * @throws IllegalArgumentException for an unknown member
   */
  CompletableFuture<Void> send(String member, String message);

  /**
   * Aborts one member's turn, and keeps its text and its work. The run goes on: a worker is passed
   * over for the rest of the iteration, and a planner or judge is asked again.
   *
   * @return false if the member was not working
   * @throws IllegalArgumentException for an unknown member
   */
  CompletableFuture<Boolean> stop(String member);

  /**
   * Aborts what is under way, and goes back to the start of an iteration, as {@link Muster#rewind}
   * does. A paused run stays paused.
   *
   * @return completes once the request is durable, and {@link RunEvent.RunRewound} follows; fails
   *     with a {@link MusterException} if it is refused
   */
  CompletableFuture<Void> rewind(int iteration, String instruction);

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
