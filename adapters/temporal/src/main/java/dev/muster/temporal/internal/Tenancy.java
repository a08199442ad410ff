package dev.muster.temporal.internal;

import dev.muster.orchestration.WorkflowBridge;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A run in one of this worker's slots. It starts each call once, however often it comes. */
final class Tenancy {
  private record Started(long step, CompletableFuture<RunInput.Answer> answer) {}

  private final String run;
  private final long epoch;
  private final WorkflowBridge.Seat seat;
  private final CompletableFuture<Void> over = new CompletableFuture<>();
  private final NavigableMap<Long, Started> calls = new TreeMap<>();
  private final Set<Long> stoppedEarly = new HashSet<>();
  private long oldest;
  private int attending;
  private long attended = System.nanoTime();
  private boolean leaving;

  Tenancy(String run, long epoch, WorkflowBridge.Seat seat) {
    this.run = run;
    this.epoch = epoch;
    this.seat = seat;
  }

  String run() {
    return run;
  }

  boolean supersedes(Tenancy other) {
    return other.run.equals(run) && other.epoch < epoch;
  }

  /** Completes when no process of the run is left. */
  CompletableFuture<Void> over() {
    return over;
  }

  /** To be followed by {@link #part}, unless it is empty: the call is out of date. */
  synchronized Optional<CompletableFuture<RunInput.Answer>> join(
      Activities.Call call, RunEffect.Task task) {
    if (leaving || call.number() < oldest) {
      return Optional.empty();
    }
    oldest = Math.max(oldest, call.oldest());
    calls.headMap(oldest).clear();
    stoppedEarly.removeIf(number -> number < oldest);
    Started started =
        calls.computeIfAbsent(
            call.number(),
            number -> new Started(task.step(), seat.perform(task).toCompletableFuture()));
    if (stoppedEarly.remove(call.number()) || call.stopped()) {
      stop(call.number());
    }
    attending++;
    return Optional.of(started.answer());
  }

  synchronized void part() {
    attending--;
    attended = System.nanoTime();
  }

  synchronized boolean isNeglectedFor(long nanos) {
    return !leaving && attending == 0 && System.nanoTime() - attended >= nanos;
  }

  synchronized boolean isLeaving() {
    return leaving;
  }

  synchronized void stop(long call) {
    Started started = calls.get(call);
    if (started == null) {
      stoppedEarly.add(call);
    } else if (!started.answer().isDone()) {
      seat.stop(started.step());
    }
  }

  void permit(String request, boolean allowed) {
    seat.permit(request, allowed);
  }

  /**
   * @param ended whether the run is over, or is left for another seat
   */
  synchronized CompletableFuture<Void> leave(boolean ended) {
    if (!leaving) {
      leaving = true;
      CompletionStage<Void> gone = ended ? seat.close() : seat.release();
      gone.whenComplete((done, failure) -> over.complete(null));
    }
    return over;
  }
}
