package dev.muster.temporal.internal;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.domain.Step;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunMachine;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.spi.RunFormat;
import io.temporal.failure.ApplicationFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.CompletablePromise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The workflow. It feeds the {@link RunMachine}, and decides only where tasks are carried out.
 *
 * <p>Everything that happens is put in an inbox, which one thread works through. A lost worker and
 * a full history are both met as an embedded run meets a crash: the events are folded again, and
 * the machine is told to restart.
 */
final class WorkflowDriver implements RunWorkflow, TaskDispatcher.Listener {
  /** About five minutes' worth, with the waits between them. */
  private static final int MOST_REFUSALS = 10;

  /** {@link RunMachine#next}, unless a test is showing what a change to it would do. */
  interface Machine {
    Step<RunState, RunEvent, RunEffect> next(RunState state, RunInput input, Instant now);
  }

  private final RunFormat format;
  private final Machine machine;
  private final Deque<Runnable> inbox = new ArrayDeque<>();

  /** The user's inputs, which the machine would refuse or forget while it is taking over. */
  private final Deque<Runnable> requests = new ArrayDeque<>();

  private final WorkflowEvents events;
  private final TaskDispatcher dispatcher;
  private RunState state = RunState.initial();
  private Optional<String> refusal = Optional.empty();
  private boolean pauseWanted;
  private boolean finished;
  private int restarts;
  private int refusals;
  private int historyLimit;

  WorkflowDriver(RunFormat format, Machine machine) {
    this.machine = machine;
    this.format = format;
    this.events = new WorkflowEvents(format, inbox::add);
    this.dispatcher = new TaskDispatcher(format, events, inbox::add, this);
  }

  @Override
  public String run(Handover from) {
    if (from.version() != VERSION) {
      // Fails this workflow task alone, so a worker of the right version can still take it.
      throw new IllegalStateException(
          "the run has version "
              + from.version()
              + ", and this worker "
              + VERSION
              + "; upgrade it");
    }
    CancellationScope.current()
        .getCancellationRequest()
        .thenApply(why -> inbox.add(() -> take(new RunInput.Cancel("cancelled in Temporal"))));
    Workflow.newDetachedCancellationScope(() -> drive(from)).run();
    RunResult result = state.result().orElseThrow();
    if (result.canBeResumed()) {
      throw ApplicationFailure.newNonRetryableFailure(result.outcome().label(), RESUMABLE);
    }
    return result.outcome().label();
  }

  private void drive(Handover from) {
    begin(from);
    while (true) {
      Workflow.await(() -> next() != null || canEndExecution());
      Deque<Runnable> next = next();
      if (next != null) {
        next.remove().run();
      } else if (finished) {
        return;
      } else {
        Workflow.continueAsNew(
            new Handover(
                VERSION,
                events.events(),
                dispatcher.slot().orElse(null),
                dispatcher.calls(),
                pauseWanted,
                historyLimit));
      }
    }
  }

  private void begin(Handover from) {
    RunEvent.RunStarted started = (RunEvent.RunStarted) format.event(from.events().get(0));
    boolean isNew = from.events().size() == 1;
    historyLimit = from.historyLimit();
    pauseWanted = from.pauseWanted();
    events.begin(started.run(), isNew ? List.of() : from.events());
    dispatcher.begin(started.run(), Optional.ofNullable(from.seat()), from.calls());
    if (isNew) {
      take(new RunInput.Start(started.run(), started.spec()), started.at());
    } else {
      state = events.fold();
      take(new RunInput.Restart());
    }
  }

  private @Nullable Deque<Runnable> next() {
    if (!inbox.isEmpty()) {
      return inbox;
    }
    return requests.isEmpty() || isTakingOver() ? null : requests;
  }

  private boolean isTakingOver() {
    return state.awaited().stream().anyMatch(RunEffect.TakeOver.class::isInstance);
  }

  private boolean canEndExecution() {
    return (finished || dispatcher.isHeldBack())
        && events.isComplete()
        && dispatcher.isIdle()
        && Workflow.isEveryHandlerFinished();
  }

  private void take(RunInput input) {
    take(input, now());
  }

  private void take(RunInput input, Instant now) {
    if (input instanceof RunInput.Pause || input instanceof RunInput.Resume) {
      pauseWanted = input instanceof RunInput.Pause;
    }
    Step<RunState, RunEvent, RunEffect> step = machine.next(state, input, now);
    state = step.state();
    events.add(step.events(), now);
    step.effects().forEach(this::perform);
  }

  private void perform(RunEffect effect) {
    if (effect instanceof RunEffect.Task task) {
      dispatcher.perform(task);
    } else if (effect instanceof RunEffect.Stop stop) {
      dispatcher.stop(stop.step());
    } else if (effect instanceof RunEffect.SetTimer set) {
      // The machine drops the tick of a timer that a later one has replaced.
      Workflow.newTimer(set.delay()).thenApply(due -> inbox.add(() -> take(set.input())));
    } else if (effect instanceof RunEffect.Reply reply) {
      refusal = reply.refusal();
    } else if (effect instanceof RunEffect.GiveUp giveUp) {
      refused(giveUp.reason());
    } else if (effect instanceof RunEffect.Finish) {
      finished = true;
      dispatcher.leave(state.isOver());
    } else if (!(effect instanceof RunEffect.ConfirmPause)) {
      throw new AssertionError("no driver for " + effect);
    }
  }

  @Override
  public boolean isEnding() {
    return state.isEnding();
  }

  /** The machine is pure, so it can be asked what an answer would lead to. */
  @Override
  public Optional<RunEffect.SaveWork> saveAfter(RunInput.Answer answer) {
    return machine.next(state, answer, now()).effects().stream()
        .filter(RunEffect.SaveWork.class::isInstance)
        .map(RunEffect.SaveWork.class::cast)
        .findFirst();
  }

  @Override
  public void answered(RunInput.Answer answer) {
    boolean tookOver = answer instanceof RunInput.TakenOver;
    if (!tookOver && !isTakingOver()) {
      restarts = 0;
      refusals = 0;
      if (Workflow.getInfo().getHistoryLength() >= historyLimit
          || Workflow.getInfo().isContinueAsNewSuggested()) {
        dispatcher.holdBack();
      }
    }
    take(answer);
    if (tookOver && pauseWanted) {
      take(new RunInput.Pause());
    }
  }

  @Override
  public void lost(String why, boolean slotRemains) {
    events.add(List.of(new RunEvent.Noticed(why)), now());
    restart(slotRemains);
  }

  /** Another worker may be better equipped. If none is, every task fails, and so the run ends. */
  private void refused(String reason) {
    if (state.isEnding() || ++refusals == MOST_REFUSALS) {
      dispatcher.giveUp("no worker could take the run over: " + reason);
    } else if (refusals == 1) {
      events.add(List.of(new RunEvent.Noticed("a worker could not take over: " + reason)), now());
    }
    restart(false);
  }

  private void restart(boolean slotRemains) {
    dispatcher.reset(
        slotRemains, Duration.ofSeconds(Math.min(60, (1L << Math.min(6, restarts++)) - 1)));
    state = events.fold();
    take(new RunInput.Restart());
  }

  @Override
  public void tell(Journal.Event message) {
    read(message)
        .filter(
            input ->
                input instanceof RunInput.Cancel
                    || input instanceof RunInput.Resume
                    || input instanceof RunInput.Spent)
        .ifPresent(
            input -> (input instanceof RunInput.Resume ? requests : inbox).add(() -> take(input)));
  }

  @Override
  public void permit(String request, boolean allowed) {
    inbox.add(() -> dispatcher.permit(request, allowed));
  }

  @Override
  public void vacated(String slot) {
    inbox.add(
        () -> {
          if (slot().equals(slot)) {
            dispatcher.vacated();
          }
        });
  }

  @Override
  public Reply ask(Journal.Event message) {
    Optional<RunInput> input =
        read(message)
            .filter(any -> any instanceof RunInput.Request || any instanceof RunInput.Pause);
    if (input.isEmpty()) {
      return new Reply("the worker does not know this request", 0);
    }
    CompletablePromise<Reply> reply = Workflow.newPromise();
    requests.add(
        () -> {
          refusal = Optional.empty();
          take(input.get());
          reply.complete(new Reply(refusal.orElse(null), events.size()));
        });
    return reply.get();
  }

  /** A message that cannot be read must not jam the run. */
  private Optional<RunInput> read(Journal.Event message) {
    try {
      return Optional.of(format.input(message));
    } catch (RuntimeException e) {
      Workflow.getLogger(WorkflowDriver.class)
          .warn("A message was passed over: {}", e.getMessage());
      return Optional.empty();
    }
  }

  @Override
  public String slot() {
    return dispatcher.slot().map(Activities.Address::id).orElse("");
  }

  private static Instant now() {
    return Instant.ofEpochMilli(Workflow.currentTimeMillis());
  }
}
