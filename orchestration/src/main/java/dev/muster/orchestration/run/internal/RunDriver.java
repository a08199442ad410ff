package dev.muster.orchestration.run.internal;

import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.JournalCalls;
import dev.muster.core.engine.internal.JournalDriver;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunMachine;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.spi.RunEffects;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connects one run's machine to its journal stream, its effects and its callers. */
final class RunDriver extends AbstractRun
    implements JournalDriver.Owner<RunState, RunInput, RunEvent, RunEffect> {
  private static final Logger LOG = LoggerFactory.getLogger(RunDriver.class);
  private static final Duration CLOCK_CHECK = Duration.ofSeconds(10);

  private final JournalDriver<RunState, RunInput, RunEvent, RunEffect> driver;
  private final EventRelay all;
  private final LocalEffects local;
  private final RunEffects effects;
  private final Supplier<CompletableFuture<Void>> release;
  private final CompletableFuture<Void> begun = new CompletableFuture<>();

  private final List<CompletableFuture<Boolean>> pendingPauses = new ArrayList<>();
  private final Deque<CompletableFuture<Optional<String>>> pendingReplies = new ArrayDeque<>();

  private volatile boolean pauseWanted;
  private volatile boolean cancelWanted;
  private Scheduler.Timer timer = () -> {};
  private boolean finishing;
  private String refused = "cannot be resumed";
  private boolean endIsStored;

  /**
   * @param localEffects makes the run's effects, given where members' activity is to go
   * @param release lets go of what the run holds, once it has ended; never fails
   */
  RunDriver(
      RunStore store,
      RunStore.Stored from,
      Journal.Lease lease,
      Function<Consumer<RunEvent>, LocalEffects> localEffects,
      UnaryOperator<RunEffects> wrap,
      Supplier<CompletableFuture<Void>> release) {
    super(store.engine(), from);
    this.all = store.events();
    this.endIsStored = state().result().isPresent();
    this.local = localEffects.apply(this::activity);
    this.effects = wrap.apply(local);
    this.release = release;
    this.driver = new JournalDriver<>(engine, store.codec(), lease, from.folded(), this);
  }

  /** Members' sessions close after the run's end, which has to stay the last event. */
  private void activity(RunEvent event) {
    if (!endIsStored) {
      relay(event);
      if (!(event instanceof RunEvent.MemberActivity)) {
        all.fromRun(id(), spec, event);
      }
    }
    if (spec.isParallel()
        && event instanceof RunEvent.MemberActivity e
        && e.event() instanceof SessionEvent.UsageReported used) {
      driver.tell(new RunInput.Spent(used.turn(), used.usage()));
    }
  }

  /** Completes when the run's start, or its resumption, is durable. */
  CompletableFuture<Void> begin(List<RunInput> first) {
    if (first.get(0) instanceof RunInput.Restart restart) {
      if (restart.rewind().isPresent()) {
        refused = "cannot be rewound";
      } else if (restart.answer().filter(RunInput.UserAnswer::instructs).isPresent()) {
        refused = "cannot go on";
      }
    }
    first.forEach(driver::tell);
    return begun;
  }

  @Override
  public void cancel() {
    cancel("cancelled on request");
  }

  void cancel(String reason) {
    cancelWanted = true;
    if (!ended().isDone()) {
      driver.tell(new RunInput.Cancel(reason));
    }
  }

  @Override
  public CompletableFuture<Boolean> pause() {
    pauseWanted = true;
    CompletableFuture<Boolean> paused = new CompletableFuture<>();
    ended().whenComplete((done, failure) -> paused.complete(false));
    engine
        .scheduler()
        .execute(
            () -> {
              pendingPauses.add(paused);
              driver.take(new RunInput.Pause());
            });
    return engine.forHost(paused);
  }

  @Override
  public void resume() {
    pauseWanted = false;
    engine
        .scheduler()
        .execute(
            () -> {
              pendingPauses.forEach(pause -> pause.complete(false));
              pendingPauses.clear();
              driver.take(new RunInput.Resume());
            });
  }

  @Override
  protected CompletableFuture<Optional<String>> ask(RunInput.Request request) {
    CompletableFuture<Optional<String>> reply = newReply();
    if (!reply.isDone()) {
      engine.scheduler().execute(() -> take(request, reply));
    }
    return reply;
  }

  /** The machine cannot know that a project is unable to go back, and would find out half way. */
  private void take(RunInput.Request request, CompletableFuture<Optional<String>> reply) {
    Optional<String> refusal =
        request instanceof RunInput.Rewind ? local.rewindRefusal() : Optional.empty();
    if (refusal.isPresent()) {
      reply.complete(refusal);
    } else {
      pendingReplies.add(reply);
      driver.take(request);
    }
  }

  /** Cancels the run; or, if it was told to pause and not to cancel, leaves it for a later host. */
  void shutDown(boolean pause) {
    if (pause && !cancelWanted && !state().isEnding()) {
      pause();
    }
    if (cancelWanted || !pauseWanted) {
      cancel("the host shut down");
      return;
    }
    engine
        .scheduler()
        .execute(
            () -> {
              driver.abandon();
              finish(
                  () ->
                      ended()
                          .completeExceptionally(
                              new CancellationException(
                                  "the host shut down; run " + id() + " can be resumed")));
            });
  }

  @Override
  public Step<RunState, RunEvent, RunEffect> next(RunState state, RunInput input, Instant now) {
    return RunMachine.nextLocally(state, input, now);
  }

  @Override
  public void stored(RunState state, List<RunEvent> events) {
    endIsStored = state.result().isPresent();
    advance(state, events);
    events.forEach(event -> all.fromRun(id(), spec, event));
    // Restarting stores nothing until the run has been taken over, which can still fail.
    if (!events.isEmpty()) {
      begun.complete(null);
    }
  }

  @Override
  public void perform(RunEffect effect) {
    if (effect instanceof RunEffect.Task task) {
      Futures.<RunInput.Answer>guard(() -> effects.perform(task))
          .thenApply(answer -> validated(task, answer))
          .whenComplete(
              (answer, failure) -> {
                if (failure == null) {
                  driver.tell(answer);
                } else {
                  failed(task, failure);
                }
              });
    } else if (effect instanceof RunEffect.Stop stop) {
      effects.stop(stop.step());
    } else if (effect instanceof RunEffect.Finish last) {
      begun.complete(null);
      finish(() -> ended().complete(last.result()));
    } else if (effect instanceof RunEffect.SetTimer set) {
      timer.cancel();
      setTimer(set, set.delay());
    } else if (effect instanceof RunEffect.Reply reply) {
      pendingReplies.remove().complete(reply.refusal());
    } else if (effect instanceof RunEffect.ConfirmPause) {
      // The user may now look into any of the workspaces.
      pendingPauses.removeIf(CompletableFuture::isDone);
      List<CompletableFuture<Boolean>> asked = List.copyOf(pendingPauses);
      local
          .membersReady()
          .whenComplete((ready, failure) -> asked.forEach(pause -> pause.complete(true)));
    } else if (effect instanceof RunEffect.GiveUp giveUp) {
      driver.abandon();
      refuse(new MusterException("run " + id() + " " + refused + ": " + giveUp.reason()));
    } else {
      throw new AssertionError("no driver for " + effect);
    }
  }

  /** A delay may stand still while the computer sleeps, so a long one is taken in parts. */
  private void setTimer(RunEffect.SetTimer set, Duration delay) {
    Duration left =
        set.orAt()
            .map(at -> Duration.between(engine.scheduler().now(), at))
            .filter(byClock -> byClock.compareTo(delay) < 0)
            .orElse(delay);
    timer =
        left.compareTo(CLOCK_CHECK) > 0
            ? engine.scheduler().schedule(CLOCK_CHECK, () -> setTimer(set, left.minus(CLOCK_CHECK)))
            : engine
                .scheduler()
                .schedule(left.isNegative() ? Duration.ZERO : left, () -> driver.take(set.input()));
  }

  /**
   * A member's stream is as much the run's journal as its own is. Going on without it would leave a
   * turn open there that the run has counted as over, and that no later host would end.
   */
  private void failed(RunEffect.Task task, Throwable failure) {
    String cause = Failures.describe(failure);
    if ((task instanceof RunEffect.TakeTurn || task instanceof RunEffect.Restore)
        && JournalCalls.isOutage(failure)) {
      engine.scheduler().execute(() -> abandon(cause));
    } else {
      driver.tell(TaskFailures.answer(task, failure));
    }
  }

  /** Fails the run for its callers, and leaves it unfinished in the journal. */
  void abandon(String cause) {
    if (!finishing) {
      driver.abandon();
      broke(cause);
    }
  }

  /** The machine would drop another step's answer as stale, and wait for ever. */
  private static RunInput.Answer validated(RunEffect.Task task, RunInput.@Nullable Answer answer) {
    if (answer == null) {
      return new RunInput.TaskFailed(task.step(), "the driver gave no answer");
    }
    return answer.step() == task.step()
        ? answer
        : new RunInput.TaskFailed(
            task.step(), "the driver answered step " + answer.step() + ", not " + task.step());
  }

  @Override
  public void broke(String cause) {
    if (!begun.isDone()) {
      refuse(new JournalException(JournalException.Kind.UNAVAILABLE, cause));
      return;
    }
    // The journal keeps the run as it last stood. Those who are waiting still have to be told.
    finish(() -> ended().complete(state().result().orElseThrow()));
    if (!endIsStored) {
      RunEvent end = RunEvent.RunEnded.failedForNow(cause);
      stored(state().apply(end), List.of(end));
    }
  }

  private void refuse(MusterException failure) {
    finish(
        () -> Stream.of(ended(), begun).forEach(future -> future.completeExceptionally(failure)));
  }

  /** Sessions are closed for good only once an end is stored that no resume can follow. */
  private void finish(Runnable then) {
    if (finishing) {
      return;
    }
    finishing = true;
    timer.cancel();
    engine
        .boundAfterError(
            Futures.<Void>guard(
                endIsStored && state().isOver() ? effects::close : effects::release))
        .exceptionally(
            failure -> {
              LOG.warn("Run {} could not end its agents", id(), failure);
              return null;
            })
        .thenCompose(closed -> release.get())
        .thenRunAsync(then, engine.scheduler());
  }
}
