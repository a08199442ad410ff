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
final class OccupiedSlot {
  private record Started(long step, CompletableFuture<RunInput.Answer> answer) {}

  private final String run;
  private final long epoch;
  private final WorkflowBridge.Slot slot;
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private final NavigableMap<Long, Started> calls = new TreeMap<>();
  private final Set<Long> stoppedEarly = new HashSet<>();
  private long oldest;
  private int openCalls;
  private long lastCallEnded = System.nanoTime();
  private boolean leaving;

  OccupiedSlot(String run, long epoch, WorkflowBridge.Slot slot) {
    this.run = run;
    this.epoch = epoch;
    this.slot = slot;
  }

  String run() {
    return run;
  }

  boolean supersedes(OccupiedSlot other) {
    return other.run.equals(run) && other.epoch < epoch;
  }

  /** Completes when no process of the run is left. */
  CompletableFuture<Void> released() {
    return released;
  }

  /** To be followed by {@link #endCall}, unless it is empty: the call is out of date. */
  synchronized Optional<CompletableFuture<RunInput.Answer>> beginCall(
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
            number -> new Started(task.step(), slot.perform(task).toCompletableFuture()));
    if (stoppedEarly.remove(call.number()) || call.stopped()) {
      stop(call.number());
    }
    openCalls++;
    return Optional.of(started.answer());
  }

  synchronized void endCall() {
    openCalls--;
    lastCallEnded = System.nanoTime();
  }

  synchronized boolean isIdleFor(long nanos) {
    return !leaving && openCalls == 0 && System.nanoTime() - lastCallEnded >= nanos;
  }

  synchronized boolean isLeaving() {
    return leaving;
  }

  synchronized void stop(long call) {
    Started started = calls.get(call);
    if (started == null) {
      stoppedEarly.add(call);
    } else if (!started.answer().isDone()) {
      slot.stop(started.step());
    }
  }

  void permit(String request, boolean allowed) {
    slot.permit(request, allowed);
  }

  /**
   * @param ended whether the run is over, or is left for another slot
   */
  synchronized CompletableFuture<Void> leave(boolean ended) {
    if (!leaving) {
      leaving = true;
      CompletionStage<Void> gone = ended ? slot.close() : slot.release();
      gone.whenComplete((done, failure) -> released.complete(null));
    }
    return released;
  }
}
