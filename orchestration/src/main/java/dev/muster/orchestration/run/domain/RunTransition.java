package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.domain.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Predicate;

/** Gathers one step of the run machine. It never outlives the call that made it. */
final class RunTransition {
  private final List<RunEvent> events = new ArrayList<>();
  private final List<RunEffect> effects = new ArrayList<>();
  private final Instant now;
  private final boolean local;
  private RunStateValue state;

  RunTransition(RunStateValue state, Instant now, boolean local) {
    this.local = local;
    this.state = state;
    this.now = now;
  }

  Instant now() {
    return now;
  }

  /** Whether the workspaces are within the user's reach. */
  boolean isLocal() {
    return local;
  }

  RunStateValue state() {
    return state;
  }

  RunFacts facts() {
    return state.facts().orElseThrow();
  }

  void record(RunEvent event) {
    events.add(event);
    state = state.apply(event);
  }

  /** Tells the user, once however often it happens. */
  void notice(String notice) {
    if (!facts().notices().contains(notice)) {
      record(new RunEvent.Noticed(notice));
    }
  }

  void perform(RunEffect effect) {
    effects.add(effect);
  }

  /** Issues a task under the next step's number, and waits for its answer. */
  void await(LongFunction<RunEffect.Task> numbered) {
    RunEffect.Task task =
        numbered.apply(Math.max(facts().events(), state.pending().lastStep() + 1));
    setPending(state.pending().plus(task));
    perform(task);
  }

  void setTimer(Duration delay, Optional<Instant> orAt) {
    RunEffect.SetTimer timer =
        new RunEffect.SetTimer(delay, new RunInput.Tick(facts().events()), orAt);
    setPending(state.pending().with(timer));
    perform(timer);
  }

  void setPending(PendingTasks pending) {
    state = new RunStateValue(state.facts(), pending);
  }

  boolean isTakingOver() {
    return state.pending().tasks(RunEffect.TakeOver.class).findAny().isPresent();
  }

  /** Asks the driver to end these tasks early. Their answers still count. */
  void stopTasks(Predicate<RunEffect.Task> which) {
    state.awaited().stream()
        .filter(which)
        .forEach(task -> perform(new RunEffect.Stop(task.step())));
  }

  /** The first reason to stop stands. */
  void stop(RunOutcome outcome, String reason) {
    if (facts().stopping().isEmpty()) {
      record(new RunEvent.RunStopping(outcome, reason));
      stopTasks(task -> true);
    }
  }

  void end(RunOutcome outcome, String reason) {
    end(new RunEvent.RunEnded(outcome, reason));
  }

  void end(RunEvent.RunEnded end) {
    for (String member : facts().cycle().withUnreadMessages()) {
      if (!end.canBeResumed()) {
        notice("the run ended before " + member + " could read your message");
      }
    }
    record(end);
    perform(new RunEffect.Finish(facts().result().orElseThrow()));
  }

  Step<RunState, RunEvent, RunEffect> step() {
    return new Step<>(state, events, effects);
  }
}
