package dev.muster.temporal.internal;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.WorkflowBridge;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.spi.RunFormat;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker's slots, and the activities that the runs in them call. Thread-safe. */
final class SlotActivities implements Activities.Claiming, Activities.Working {
  private static final Logger LOG = LoggerFactory.getLogger(SlotActivities.class);
  private static final Duration LONGEST_EXIT = Duration.ofMinutes(1);

  private final TemporalConnection temporal;
  private final WorkflowBridge bridge;
  private final RunFormat format;
  private final BiConsumer<RunSpec, RunOptions.Builder> options;
  private final String queue;
  private final Duration silenceLimit;
  private final Map<String, OccupiedSlot> occupied = new ConcurrentHashMap<>();
  private boolean closed;

  SlotActivities(
      TemporalConnection temporal,
      WorkflowBridge bridge,
      RunFormat format,
      BiConsumer<RunSpec, RunOptions.Builder> options,
      Duration silenceLimit) {
    this.temporal = temporal;
    this.bridge = bridge;
    this.format = format;
    this.options = options;
    this.queue = temporal.queue() + "/" + UUID.randomUUID();
    this.silenceLimit = silenceLimit;
  }

  /** This worker's own. No later process has it, so a call to a dead one is never picked up. */
  String queue() {
    return queue;
  }

  Duration heartbeat() {
    return silenceLimit.dividedBy(4);
  }

  /**
   * Answers at once, and keeps its thread until the run leaves. So Temporal's own count of running
   * activities is the count of slots, and a full worker asks for no run. A long activity would do
   * that too, but could not outlive the execution that started it.
   */
  @Override
  public Activities.Address claim(String run, long epoch) {
    Activities.Address address =
        new Activities.Address(UUID.randomUUID().toString(), queue, epoch, silenceLimit.toMillis());
    OccupiedSlot slot = occupy(address.id(), run, epoch);
    try {
      ActivityExecutionContext context = Activity.getExecutionContext();
      temporal.client().newActivityCompletionClient().complete(context.getTaskToken(), address);
      context.doNotCompleteOnReturn();
      while (!waitFor(slot.released(), silenceLimit)) {
        if (slot.isIdleFor(silenceLimit.toNanos()) && hasMoved(run, address.id())) {
          LOG.warn("Run {} is no longer this worker's", run);
          slot.leave(false);
        }
      }
      return address;
    } finally {
      slot.leave(false).thenRun(() -> occupied.remove(address.id()));
    }
  }

  private synchronized OccupiedSlot occupy(String id, String run, long epoch) {
    if (closed) {
      throw new IllegalStateException("this worker is shutting down");
    }
    WorkflowBridge.Link link = temporal.link(run);
    OccupiedSlot slot = new OccupiedSlot(run, epoch, bridge.slot(run, epoch, options, link::tell));
    occupied.put(id, slot);
    return slot;
  }

  /** With Temporal out of reach nobody can tell, and the run is kept. */
  private boolean hasMoved(String run, String id) {
    try {
      return !temporal.isRunning(run) || !temporal.workflow(run).slot().equals(id);
    } catch (WorkflowNotFoundException e) {
      return true;
    } catch (RuntimeException e) {
      return false;
    }
  }

  @Override
  public Journal.Event perform(Activities.Call call) {
    OccupiedSlot slot =
        Optional.ofNullable(occupied.get(call.seat())).orElseThrow(SlotActivities::gone);
    occupied.values().stream()
        .filter(slot::supersedes)
        .forEach(earlier -> awaitWithHeartbeats(earlier.leave(false)));
    CompletableFuture<RunInput.Answer> answer =
        slot.beginCall(call, format.task(call.task())).orElseThrow(SlotActivities::gone);
    try {
      awaitWithHeartbeats(answer);
    } finally {
      slot.endCall();
    }
    // What comes of a task while its slot is being taken down says nothing about the run.
    if (slot.isLeaving()) {
      throw gone();
    }
    if (answer.isCompletedExceptionally()) {
      String cause = answer.handle((none, failure) -> failure.getMessage()).join();
      throw ApplicationFailure.newNonRetryableFailure(cause, Activities.INTERRUPTED);
    }
    return format.write(answer.join());
  }

  /** Throws if Temporal has given up on this attempt, which leaves the work to the next. */
  private void awaitWithHeartbeats(CompletableFuture<?> work) {
    while (!waitFor(work, heartbeat())) {
      Activity.getExecutionContext().heartbeat(null);
    }
  }

  private static boolean waitFor(CompletableFuture<?> work, Duration limit) {
    try {
      work.get(limit.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (ExecutionException e) {
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw gone();
    }
  }

  private static ApplicationFailure gone() {
    return ApplicationFailure.newNonRetryableFailure(
        "the worker has let go of the run", Activities.SLOT_GONE);
  }

  @Override
  public void stop(String id, long call) {
    Optional.ofNullable(occupied.get(id)).ifPresent(slot -> slot.stop(call));
  }

  @Override
  public void permit(String id, String request, boolean allowed) {
    Optional.ofNullable(occupied.get(id)).ifPresent(slot -> slot.permit(request, allowed));
  }

  @Override
  public void leave(String id) {
    Optional.ofNullable(occupied.get(id))
        .ifPresent(slot -> waitFor(slot.leave(true), silenceLimit));
  }

  @Override
  public void release(String id) {
    Optional.ofNullable(occupied.get(id))
        .ifPresent(slot -> waitFor(slot.leave(false), silenceLimit));
  }

  /** Ends every agent, and leaves the runs to other workers. Blocks. */
  void close() {
    synchronized (this) {
      closed = true;
    }
    Map<String, OccupiedSlot> held = Map.copyOf(occupied);
    List<CompletableFuture<Void>> leaving =
        held.values().stream().map(slot -> slot.leave(false)).toList();
    CompletableFuture.allOf(leaving.toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, LONGEST_EXIT.toSeconds(), TimeUnit.SECONDS)
        .join();
    for (Map.Entry<String, OccupiedSlot> slot : held.entrySet()) {
      try {
        temporal.workflow(slot.getValue().run()).vacated(slot.getKey());
      } catch (WorkflowNotFoundException ended) {
        // It needs no worker any more.
      } catch (RuntimeException e) {
        LOG.warn("Temporal was not told, so the runs move only when this worker is missed", e);
        return;
      }
    }
  }
}
