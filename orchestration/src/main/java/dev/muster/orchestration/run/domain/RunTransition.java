package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.domain.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/** Gathers one step of the run machine. It never outlives the call that made it. */
final class RunTransition {
  private final List<RunEvent> events = new ArrayList<>();
  private final List<RunEffect> effects = new ArrayList<>();
  private RunStateValue state;

  RunTransition(RunStateValue state) {
    this.state = state;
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
    RunEffect.Task task = numbered.apply(facts().events());
    state = new RunStateValue(state.facts(), Optional.of(task), state.timer());
    perform(task);
  }

  void setTimer(Duration delay) {
    RunEffect.SetTimer timer = new RunEffect.SetTimer(delay, new RunInput.Tick(facts().events()));
    state = new RunStateValue(state.facts(), state.awaited(), Optional.of(timer));
    perform(timer);
  }

  /** The first reason to stop stands. A task under way is hurried, and its answer still counts. */
  void stop(RunOutcome outcome, String reason) {
    if (facts().stopping().isEmpty()) {
      record(new RunEvent.RunStopping(outcome, reason));
      state.awaited().ifPresent(task -> perform(new RunEffect.Stop(task.step())));
    }
  }

  void answered() {
    state = new RunStateValue(state.facts(), Optional.empty(), state.timer());
  }

  Step<RunState, RunEvent, RunEffect> step() {
    return new Step<>(state, events, effects);
  }
}
