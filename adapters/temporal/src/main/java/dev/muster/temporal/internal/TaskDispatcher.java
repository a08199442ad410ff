package dev.muster.temporal.internal;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.spi.RunFormat;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Takes a run's tasks to its slot, within the workflow.
 *
 * <p>The machine saves a workspace only after it has heard that a turn is over. A worker that died
 * in between would leave a finished turn whose files are gone. So that answer is kept from the
 * machine until the save has been made and pushed, and it then gets both at once.
 */
final class TaskDispatcher {
  private static final String WORKER_LOST =
      "the run's worker was lost; another goes on from the last finished turn";

  interface Listener {
    boolean isEnding();

    /** The save that the machine would ask for on this answer. */
    Optional<RunEffect.SaveWork> saveAfter(RunInput.Answer answer);

    void answered(RunInput.Answer answer);

    /** No task under way will be answered. */
    void lost(String why, boolean slotRemains);
  }

  /** A task that the machine waits for. */
  private static final class PendingTask {
    final RunEffect.Task task;
    long call;
    boolean stopped;
    boolean saving;

    PendingTask(RunEffect.Task task) {
      this.task = task;
    }
  }

  private final RunFormat format;
  private final WorkflowEvents events;
  private final Consumer<Runnable> inbox;
  private final Listener listener;
  private final SlotCaller caller;
  private final Map<Long, PendingTask> pendingTasks = new LinkedHashMap<>();
  private final List<RunInput.Answer> ready = new ArrayList<>();
  private Optional<RunInput.Answer> savedAhead = Optional.empty();
  private Optional<String> refusalOfAll = Optional.empty();
  private long calls;
  private boolean slotIsOpen;
  private boolean holdingBack;
  private boolean vacated;
  private boolean leaving;

  TaskDispatcher(
      RunFormat format, WorkflowEvents events, Consumer<Runnable> inbox, Listener listener) {
    this.format = format;
    this.events = events;
    this.inbox = inbox;
    this.listener = listener;
    this.caller = new SlotCaller(inbox);
  }

  void begin(String run, Optional<Activities.Address> slot, long calls) {
    caller.begin(run, slot);
    this.calls = calls;
    slotIsOpen = slot.isPresent();
  }

  Optional<Activities.Address> slot() {
    return caller.slot();
  }

  long calls() {
    return calls;
  }

  void perform(RunEffect.Task task) {
    long step = task.step();
    if (task instanceof RunEffect.SaveWork && savedAhead.isPresent()) {
      ready.add(renumbered(savedAhead.get(), step));
      savedAhead = Optional.empty();
    } else if (task instanceof RunEffect.TakeOver && (slotIsOpen || refusalOfAll.isPresent())) {
      inbox.accept(() -> listener.answered(new RunInput.TakenOver(step, List.of())));
    } else if (refusalOfAll.isPresent()) {
      String reason = refusalOfAll.get();
      inbox.accept(() -> listener.answered(new RunInput.TaskFailed(step, reason)));
    } else {
      PendingTask pending = new PendingTask(task);
      // Tasks that others wait for go on, or the history could never end.
      boolean heldBack = holdingBack && isIdle();
      pendingTasks.put(step, pending);
      if (vacated) {
        pending.call = ++calls;
        inbox.accept(this::leaveIfVacated);
        return;
      }
      if (heldBack) {
        return;
      }
      pending.call = ++calls;
      if (task instanceof RunEffect.TakeTurn) {
        // Followers of the journal count on a turn's request being there before its activity.
        events.whenCopied(() -> send(pending, task));
      } else {
        send(pending, task);
      }
    }
  }

  private static RunInput.Answer renumbered(RunInput.Answer answer, long step) {
    if (answer instanceof RunInput.Saved saved) {
      return new RunInput.Saved(step, saved.snapshot(), saved.notices());
    }
    RunInput.TaskFailed failed = (RunInput.TaskFailed) answer;
    return new RunInput.TaskFailed(step, failed.reason(), failed.mayPass());
  }

  private void send(PendingTask pending, RunEffect.Task task) {
    if (!pendingTasks.containsValue(pending)) {
      return;
    }
    Journal.Event message = format.write(task);
    caller.perform(
        summary(task),
        slot -> new Activities.Call(slot, pending.call, oldest(), isStopped(pending), message),
        answer -> answered(pending, (RunInput.Answer) format.input(answer)),
        this::failed);
  }

  private static String summary(RunEffect.Task task) {
    return task.getClass().getSimpleName()
        + (task instanceof RunEffect.TakeTurn turn ? " " + turn.member() : "");
  }

  private long oldest() {
    return pendingTasks.values().stream()
        .mapToLong(pending -> pending.call)
        .filter(n -> n > 0)
        .min()
        .orElse(calls);
  }

  /** Stopping a save only ends its wait for a remote that is down. */
  private boolean isStopped(PendingTask pending) {
    boolean saves = pending.saving || pending.task instanceof RunEffect.SaveWork;
    return saves ? listener.isEnding() : pending.stopped;
  }

  private void answered(PendingTask pending, RunInput.Answer answer) {
    Optional<RunEffect.SaveWork> save = listener.saveAfter(answer);
    boolean changesFiles =
        pending.task instanceof RunEffect.TakeTurn
            || pending.task instanceof RunEffect.RunSetup
            || pending.task instanceof RunEffect.CheckGate;
    if (save.isEmpty() || !changesFiles) {
      deliver(pending, answer);
      return;
    }
    RunEffect.Task ahead =
        new RunEffect.SaveWork(
            pending.task.step(), save.get().member(), save.get().owner(), save.get().message());
    pending.saving = true;
    pending.call = ++calls;
    caller.perform(
        summary(ahead),
        slot ->
            new Activities.Call(
                slot, pending.call, oldest(), isStopped(pending), format.write(ahead)),
        saved -> {
          savedAhead = Optional.of((RunInput.Answer) format.input(saved));
          deliver(pending, answer);
        },
        this::failed);
  }

  private void deliver(PendingTask pending, RunInput.Answer answer) {
    pendingTasks.remove(pending.task.step());
    listener.answered(answer);
    savedAhead = Optional.empty();
    while (!ready.isEmpty()) {
      listener.answered(ready.remove(0));
    }
  }

  private void failed(RuntimeException failure) {
    if (failure.getCause() instanceof ApplicationFailure e
        && e.getType().equals(Activities.INTERRUPTED)) {
      listener.lost("the run had to wait for its journal: " + e.getOriginalMessage(), true);
    } else {
      listener.lost(WORKER_LOST, false);
    }
  }

  /** A paused run stays as it is until it has a task, since a restart would resume it. */
  void vacated() {
    vacated = true;
    leaveIfVacated();
  }

  private void leaveIfVacated() {
    if (vacated && !pendingTasks.isEmpty()) {
      listener.lost(WORKER_LOST, false);
    }
  }

  void stop(long step) {
    PendingTask pending = pendingTasks.get(step);
    if (pending == null) {
      return;
    }
    pending.stopped = true;
    if (caller.slot().isEmpty() && pending.task instanceof RunEffect.OpenWorkspace) {
      reset(false, Duration.ZERO);
      inbox.accept(
          () -> listener.answered(new RunInput.TaskFailed(step, "no worker had taken the run")));
    } else if (pending.call > 0 && isStopped(pending)) {
      caller.notify("Stop", pending.call);
    }
  }

  void permit(String request, boolean allowed) {
    caller.notify("Permit", request, allowed);
  }

  /** Forgets the tasks under way. The next one waits for this long. */
  void reset(boolean keepSlot, Duration delay) {
    pendingTasks.clear();
    slotIsOpen = false;
    vacated &= keepSlot;
    holdingBack = false;
    caller.reset(keepSlot, delay);
  }

  /** Fails every later task for this reason. */
  void giveUp(String reason) {
    refusalOfAll = Optional.of(reason);
  }

  /** As soon as no task is under way, starts no more, so that the execution can hand over. */
  void holdBack() {
    holdingBack = true;
  }

  boolean isHeldBack() {
    return pendingTasks.values().stream().anyMatch(pending -> pending.call == 0);
  }

  boolean isIdle() {
    return !leaving && pendingTasks.values().stream().allMatch(pending -> pending.call == 0);
  }

  /**
   * Sessions close after the run's end, as they do when it is embedded, unless it can be resumed.
   */
  void leave(boolean forGood) {
    leaving = true;
    events.whenCopied(() -> caller.leave(forGood, () -> leaving = false));
  }
}
