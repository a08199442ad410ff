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
final class Seats implements Activities.Claiming, Activities.Working {
  private static final Logger LOG = LoggerFactory.getLogger(Seats.class);
  private static final Duration LONGEST_EXIT = Duration.ofMinutes(1);

  private final Connection temporal;
  private final WorkflowBridge host;
  private final RunFormat format;
  private final BiConsumer<RunSpec, RunOptions.Builder> options;
  private final String queue;
  private final Duration patience;
  private final Map<String, Tenancy> tenancies = new ConcurrentHashMap<>();
  private boolean closed;

  Seats(
      Connection temporal,
      WorkflowBridge host,
      RunFormat format,
      BiConsumer<RunSpec, RunOptions.Builder> options,
      Duration patience) {
    this.temporal = temporal;
    this.host = host;
    this.format = format;
    this.options = options;
    this.queue = temporal.queue() + "/" + UUID.randomUUID();
    this.patience = patience;
  }

  /** This worker's own. No later process has it, so a call to a dead one is never picked up. */
  String queue() {
    return queue;
  }

  Duration heartbeat() {
    return patience.dividedBy(4);
  }

  /**
   * Answers at once, and keeps its thread until the run leaves. So Temporal's own count of running
   * activities is the count of slots, and a full worker asks for no run. A long activity would do
   * that too, but could not outlive the execution that started it.
   */
  @Override
  public Activities.Address claim(String run, long epoch) {
    Activities.Address address =
        new Activities.Address(UUID.randomUUID().toString(), queue, epoch, patience.toMillis());
    Tenancy tenancy = admit(address.id(), run, epoch);
    try {
      ActivityExecutionContext context = Activity.getExecutionContext();
      temporal.client().newActivityCompletionClient().complete(context.getTaskToken(), address);
      context.doNotCompleteOnReturn();
      while (!waitFor(tenancy.over(), patience)) {
        if (tenancy.isNeglectedFor(patience.toNanos()) && hasMoved(run, address.id())) {
          LOG.warn("Run {} is no longer this worker's", run);
          tenancy.leave(false);
        }
      }
      return address;
    } finally {
      tenancy.leave(false).thenRun(() -> tenancies.remove(address.id()));
    }
  }

  private synchronized Tenancy admit(String id, String run, long epoch) {
    if (closed) {
      throw new IllegalStateException("this worker is shutting down");
    }
    WorkflowBridge.Link link = temporal.link(run);
    Tenancy tenancy = new Tenancy(run, epoch, host.seat(run, epoch, options, link::tell));
    tenancies.put(id, tenancy);
    return tenancy;
  }

  /** With Temporal out of reach nobody can tell, and the run is kept. */
  private boolean hasMoved(String run, String seat) {
    try {
      return !temporal.isRunning(run) || !temporal.workflow(run).seat().equals(seat);
    } catch (WorkflowNotFoundException e) {
      return true;
    } catch (RuntimeException e) {
      return false;
    }
  }

  @Override
  public Journal.Event perform(Activities.Call call) {
    Tenancy tenancy = Optional.ofNullable(tenancies.get(call.seat())).orElseThrow(Seats::gone);
    tenancies.values().stream()
        .filter(tenancy::supersedes)
        .forEach(earlier -> attend(earlier.leave(false)));
    CompletableFuture<RunInput.Answer> answer =
        tenancy.join(call, format.task(call.task())).orElseThrow(Seats::gone);
    try {
      attend(answer);
    } finally {
      tenancy.part();
    }
    // What comes of a task while its seat is being taken down says nothing about the run.
    if (tenancy.isLeaving()) {
      throw gone();
    }
    if (answer.isCompletedExceptionally()) {
      String cause = answer.handle((none, failure) -> failure.getMessage()).join();
      throw ApplicationFailure.newNonRetryableFailure(cause, Activities.INTERRUPTED);
    }
    return format.write(answer.join());
  }

  /** Throws if Temporal has given up on this attempt, which leaves the work to the next. */
  private void attend(CompletableFuture<?> work) {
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
        "the worker has let go of the run", Activities.SEAT_GONE);
  }

  @Override
  public void stop(String seat, long call) {
    Optional.ofNullable(tenancies.get(seat)).ifPresent(tenancy -> tenancy.stop(call));
  }

  @Override
  public void permit(String seat, String request, boolean allowed) {
    Optional.ofNullable(tenancies.get(seat)).ifPresent(held -> held.permit(request, allowed));
  }

  @Override
  public void leave(String seat) {
    Optional.ofNullable(tenancies.get(seat)).ifPresent(held -> waitFor(held.leave(true), patience));
  }

  @Override
  public void release(String seat) {
    Optional.ofNullable(tenancies.get(seat))
        .ifPresent(held -> waitFor(held.leave(false), patience));
  }

  /** Ends every agent, and leaves the runs to other workers. Blocks. */
  void close() {
    synchronized (this) {
      closed = true;
    }
    Map<String, Tenancy> held = Map.copyOf(tenancies);
    List<CompletableFuture<Void>> leaving =
        held.values().stream().map(tenancy -> tenancy.leave(false)).toList();
    CompletableFuture.allOf(leaving.toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, LONGEST_EXIT.toSeconds(), TimeUnit.SECONDS)
        .join();
    for (Map.Entry<String, Tenancy> seat : held.entrySet()) {
      try {
        temporal.workflow(seat.getValue().run()).vacated(seat.getKey());
      } catch (WorkflowNotFoundException ended) {
        // It needs no worker any more.
      } catch (RuntimeException e) {
        LOG.warn("Temporal was not told, so the runs move only when this worker is missed", e);
        return;
      }
    }
  }
}
