package dev.muster.orchestration.fleet.internal;

import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.JournalCalls;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.WorkflowBridge;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.internal.AbstractRun;
import dev.muster.orchestration.run.internal.EventRelay;
import dev.muster.orchestration.run.internal.Rosters;
import dev.muster.orchestration.run.internal.RunStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A run that another engine drives: it is read from the journal, and steered through a link. Unless
 * marked otherwise, fields belong to the scheduler.
 */
final class FollowedRun extends AbstractRun {
  private static final Logger LOG = LoggerFactory.getLogger(FollowedRun.class);
  private static final Duration RETRY_AFTER = Duration.ofMillis(500);

  private record Wait(BooleanSupplier over, CompletableFuture<Void> done) {}

  private final EventRelay all;
  private final RunLog log;

  private final WorkflowBridge.Link link;
  private final Optional<PermissionHandler> handler;
  private final Consumer<String> fetchBranch;

  private final RelayedPermissions permissions = new RelayedPermissions();

  private final List<Wait> waits = new ArrayList<>();

  private CompletableFuture<?> reading = CompletableFuture.allOf();
  private String cursor = RunLog.START;
  private long position;
  private long storedAtStart;
  private boolean pausing;
  private boolean over;

  /**
   * @param fetchBranch brings a branch to this machine; it may block
   */
  FollowedRun(
      Engine engine,
      RunLog log,
      WorkflowBridge.Link link,
      Optional<PermissionHandler> handler,
      Consumer<String> fetchBranch,
      EventRelay all) {
    super(engine, RunStore.Stored.nothingYet(log.started().run(), log.started().spec()));

    this.all = all;
    this.log = log;

    this.link = link;
    this.handler = handler;
    this.fetchBranch = fetchBranch;
  }

  /** Completes once this many of the run's own events have been read. */
  CompletableFuture<Void> begin(long events) {
    engine
        .scheduler()
        .execute(
            () -> {
              storedAtStart = events;
              read();
            });
    return until(() -> position >= events)
        .thenRun(
            () -> {
              if (!over) {
                link.dropped().thenAcceptAsync(this::fail, engine.scheduler());
              }
            });
  }

  private void read() {
    if (over) {
      return;
    }
    CompletableFuture<List<RunLog.Entry>> page = log.follow(cursor);
    reading = page;
    page.thenAcceptAsync(this::take, engine.scheduler())
        .whenCompleteAsync(
            (taken, failure) -> {
              if (failure == null) {
                read();
              } else if (JournalCalls.isOutage(failure)) {
                engine.scheduler().schedule(RETRY_AFTER, this::read);
              } else {
                fail("the journal could not be read: " + Failures.describe(failure));
              }
            },
            engine.scheduler());
  }

  private void take(List<RunLog.Entry> page) {
    for (RunLog.Entry entry : page) {
      if (over) {
        return;
      }
      cursor = entry.cursor();
      if (entry.event() instanceof RunEvent.MemberActivity activity) {
        permissions.see(activity);
        relay(activity);
      } else {
        position = entry.position();
        if (position > storedAtStart) {
          all.fromRun(id(), spec, entry.event());
        }
        add(entry.event());
      }
    }
    if (position >= storedAtStart) {
      permissions.takeNew().forEach(this::askHost);
    }
    completeDueWaits();
  }

  private void add(RunEvent event) {

    if (event instanceof RunEvent.PauseRequested || event instanceof RunEvent.RunResumed) {
      pausing = event instanceof RunEvent.PauseRequested;
    }
    advance(state().apply(event), List.of(event));
    // An end with events after it has been undone.
    if (position >= storedAtStart) {
      state().result().ifPresent(this::end);
    }
  }

  private void askHost(String name, RelayedPermissions.Request request) {
    if (handler.isEmpty()
        || spec.permissions(Rosters.member(spec.team(), request.member()))
            != PermissionPolicy.ASK) {
      return;
    }
    engine.runOffScheduler(() -> relayAnswer(name, request, handler.get()));
  }

  private void relayAnswer(
      String name, RelayedPermissions.Request request, PermissionHandler host) {
    Futures.<Boolean>guard(
            () -> {
              CompletableFuture<Boolean> asked =
                  host.ask(request.member(), request.call()).toCompletableFuture();
              request
                  .answer()
                  .whenCompleteAsync(
                      (never, closed) -> asked.cancel(false), engine::runOffScheduler);
              return asked;
            })
        .whenComplete(
            (allowed, failure) -> {
              if (!request.answer().isDone()) {
                link.permit(name, Boolean.TRUE.equals(allowed));
              }
            });
  }

  /** The journal keeps the run as it last stood. Those who are waiting still have to be told. */
  private void fail(String cause) {
    if (!over) {
      if (position == 0) {
        add(log.started());
      }
      storedAtStart = 0;
      add(RunEvent.RunEnded.failedForNow(cause));
    }
  }

  private void end(RunResult result) {
    stopReading();
    engine.runOffScheduler(
        () -> {
          try {
            result.branch().ifPresent(fetchBranch);
            result.worktrees().entrySet().stream()
                .filter(member -> result.unmerged().contains(member.getKey()))
                .forEach(member -> member.getValue().branch().ifPresent(fetchBranch));
          } catch (MusterException e) {
            LOG.warn("The branch of run {} was not fetched: {}", id(), e.getMessage());
          } finally {
            ended().complete(result);
          }
        });
  }

  void shutDown() {
    engine.scheduler().execute(this::stopReading);
    ended()
        .completeExceptionally(
            new CancellationException("the host shut down; run " + id() + " goes on without it"));
  }

  private void stopReading() {
    if (!over) {
      all.released(id());
    }
    over = true;
    reading.cancel(false);
    permissions.forgetAll();
    completeDueWaits();
  }

  /** Completes on the scheduler, when the condition holds or no more will be read. */
  private CompletableFuture<Void> until(BooleanSupplier condition) {
    Wait wait = new Wait(condition, new CompletableFuture<>());
    engine
        .scheduler()
        .execute(
            () -> {
              waits.add(wait);
              completeDueWaits();
            });
    return wait.done();
  }

  private void completeDueWaits() {
    List<Wait> due = waits.stream().filter(wait -> over || wait.over().getAsBoolean()).toList();
    waits.removeAll(due);
    due.forEach(wait -> wait.done().complete(null));
  }

  /** Answers only when {@link #state} shows what the input caused, as an embedded run does. */
  private CompletableFuture<Optional<String>> tell(RunInput input, BooleanSupplier settled) {
    CompletableFuture<Optional<String>> reply = newReply();
    if (!reply.isDone()) {
      Futures.<WorkflowBridge.Receipt>guard(() -> link.tell(input))
          .thenCompose(
              receipt ->
                  until(() -> position >= receipt.position() && settled.getAsBoolean())
                      .thenApply(read -> receipt.refusal()))
          .whenComplete((refusal, failure) -> Futures.settle(reply, refusal, failure));
    }

    return reply;
  }

  @Override
  protected CompletableFuture<Optional<String>> ask(RunInput.Request request) {
    return tell(request, () -> true);
  }

  @Override
  public CompletableFuture<Boolean> pause() {
    return engine.forHost(
        tell(new RunInput.Pause(), () -> state().isPaused() || !pausing)
            .thenApply(refusal -> refusal.isEmpty() && state().isPaused()));
  }

  @Override
  public void resume() {
    tell(new RunInput.Resume(), () -> true);
  }

  @Override
  public void cancel() {
    tell(new RunInput.Cancel("cancelled on request"), () -> true);
  }
}
