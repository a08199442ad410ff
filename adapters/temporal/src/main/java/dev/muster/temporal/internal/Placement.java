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
 * Takes a run's tasks to its seat, within the workflow.
 *
 * <p>The machine saves a workspace only after it has heard that a turn is over. A worker that died
 * in between would leave a finished turn whose files are gone. So that answer is kept from the
 * machine until the save has been made and pushed, and it then gets both at once.
 */
final class Placement {
  private static final String LOST =
      "the run's worker was lost; another goes on from the last finished turn";

  interface Owner {
    boolean isEnding();

    /** The save that the machine would ask for on this answer. */
    Optional<RunEffect.SaveWork> saveAfter(RunInput.Answer answer);

    void answered(RunInput.Answer answer);

    /** No task under way will be answered. */
    void lost(String why, boolean seatStands);
  }

  /** A task that the machine waits for. */
  private static final class Job {
    final RunEffect.Task task;
    long call;
    boolean stopped;
    boolean saving;

    Job(RunEffect.Task task) {
      this.task = task;
    }
  }

  private final RunFormat format;
  private final WorkflowEvents copy;
  private final Consumer<Runnable> inbox;
  private final Owner owner;
  private final SeatLine line;
  private final Map<Long, Job> jobs = new LinkedHashMap<>();
  private final List<RunInput.Answer> ready = new ArrayList<>();
  private Optional<RunInput.Answer> savedAhead = Optional.empty();
  private Optional<String> doom = Optional.empty();
  private long calls;
  private boolean seatIsOpen;
  private boolean holdingBack;
  private boolean vacated;
  private boolean leaving;

  Placement(RunFormat format, WorkflowEvents copy, Consumer<Runnable> inbox, Owner owner) {
    this.format = format;
    this.copy = copy;
    this.inbox = inbox;
    this.owner = owner;
    this.line = new SeatLine(inbox);
  }

  void begin(String run, Optional<Activities.Address> seat, long calls) {
    line.begin(run, seat);
    this.calls = calls;
    seatIsOpen = seat.isPresent();
  }

  Optional<Activities.Address> seat() {
    return line.seat();
  }

  long calls() {
    return calls;
  }

  void perform(RunEffect.Task task) {
    long step = task.step();
    if (task instanceof RunEffect.SaveWork && savedAhead.isPresent()) {
      ready.add(renumbered(savedAhead.get(), step));
      savedAhead = Optional.empty();
    } else if (task instanceof RunEffect.TakeOver && (seatIsOpen || doom.isPresent())) {
      inbox.accept(() -> owner.answered(new RunInput.TakenOver(step, List.of())));
    } else if (doom.isPresent()) {
      String reason = doom.get();
      inbox.accept(() -> owner.answered(new RunInput.TaskFailed(step, reason)));
    } else {
      Job job = new Job(task);
      // Tasks that others wait for go on, or the history could never end.
      boolean heldBack = holdingBack && isQuiet();
      jobs.put(step, job);
      if (vacated) {
        job.call = ++calls;
        inbox.accept(this::leaveIfVacated);
        return;
      }
      if (heldBack) {
        return;
      }
      job.call = ++calls;
      if (task instanceof RunEffect.TakeTurn) {
        // Followers of the journal count on a turn's request being there before its activity.
        copy.whenCopied(() -> send(job, task));
      } else {
        send(job, task);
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

  private void send(Job job, RunEffect.Task task) {
    if (!jobs.containsValue(job)) {
      return;
    }
    Journal.Event message = format.write(task);
    line.perform(
        summary(task),
        seat -> new Activities.Call(seat, job.call, oldest(), isHurried(job), message),
        answer -> answered(job, (RunInput.Answer) format.input(answer)),
        this::failed);
  }

  private static String summary(RunEffect.Task task) {
    return task.getClass().getSimpleName()
        + (task instanceof RunEffect.TakeTurn turn ? " " + turn.member() : "");
  }

  private long oldest() {
    return jobs.values().stream().mapToLong(job -> job.call).filter(n -> n > 0).min().orElse(calls);
  }

  /** Hurrying a save only ends its wait for a remote that is down. */
  private boolean isHurried(Job job) {
    boolean saves = job.saving || job.task instanceof RunEffect.SaveWork;
    return saves ? owner.isEnding() : job.stopped;
  }

  private void answered(Job job, RunInput.Answer answer) {
    Optional<RunEffect.SaveWork> save = owner.saveAfter(answer);
    boolean changesFiles =
        job.task instanceof RunEffect.TakeTurn
            || job.task instanceof RunEffect.RunSetup
            || job.task instanceof RunEffect.CheckGate;
    if (save.isEmpty() || !changesFiles) {
      deliver(job, answer);
      return;
    }
    RunEffect.Task ahead =
        new RunEffect.SaveWork(
            job.task.step(), save.get().member(), save.get().owner(), save.get().message());
    job.saving = true;
    job.call = ++calls;
    line.perform(
        summary(ahead),
        seat -> new Activities.Call(seat, job.call, oldest(), isHurried(job), format.write(ahead)),
        saved -> {
          savedAhead = Optional.of((RunInput.Answer) format.input(saved));
          deliver(job, answer);
        },
        this::failed);
  }

  private void deliver(Job job, RunInput.Answer answer) {
    jobs.remove(job.task.step());
    owner.answered(answer);
    savedAhead = Optional.empty();
    while (!ready.isEmpty()) {
      owner.answered(ready.remove(0));
    }
  }

  private void failed(RuntimeException failure) {
    if (failure.getCause() instanceof ApplicationFailure e
        && e.getType().equals(Activities.INTERRUPTED)) {
      owner.lost("the run had to wait for its journal: " + e.getOriginalMessage(), true);
    } else {
      owner.lost(LOST, false);
    }
  }

  /** A paused run stays as it is until it has a task, since a restart would resume it. */
  void vacated() {
    vacated = true;
    leaveIfVacated();
  }

  private void leaveIfVacated() {
    if (vacated && !jobs.isEmpty()) {
      owner.lost(LOST, false);
    }
  }

  void stop(long step) {
    Job job = jobs.get(step);
    if (job == null) {
      return;
    }
    job.stopped = true;
    if (line.seat().isEmpty() && job.task instanceof RunEffect.OpenWorkspace) {
      reset(false, Duration.ZERO);
      inbox.accept(
          () -> owner.answered(new RunInput.TaskFailed(step, "no worker had taken the run")));
    } else if (job.call > 0 && isHurried(job)) {
      line.notify("Stop", job.call);
    }
  }

  void permit(String request, boolean allowed) {
    line.notify("Permit", request, allowed);
  }

  /** Forgets the tasks under way. The next one waits for this long. */
  void reset(boolean keepSeat, Duration delay) {
    jobs.clear();
    seatIsOpen = false;
    vacated &= keepSeat;
    holdingBack = false;
    line.reset(keepSeat, delay);
  }

  /** Fails every later task for this reason. */
  void giveUp(String reason) {
    doom = Optional.of(reason);
  }

  /** As soon as no task is under way, starts no more, so that the execution can hand over. */
  void holdBack() {
    holdingBack = true;
  }

  boolean isHeldBack() {
    return jobs.values().stream().anyMatch(job -> job.call == 0);
  }

  boolean isQuiet() {
    return !leaving && jobs.values().stream().allMatch(job -> job.call == 0);
  }

  /**
   * Sessions close after the run's end, as they do when it is embedded, unless it can be resumed.
   */
  void leave(boolean forGood) {
    leaving = true;
    copy.whenCopied(() -> line.leave(forGood, () -> leaving = false));
  }
}
