package dev.muster.orchestration.run.domain;

import java.util.Optional;

record RunStateValue(
    Optional<RunFacts> facts, Optional<RunEffect.Task> awaited, Optional<RunEffect.SetTimer> timer)
    implements RunState {
  @Override
  public RunStateValue apply(RunEvent event) {
    if (event instanceof RunEvent.MemberActivity || event instanceof RunEvent.Missed) {
      return this;
    }
    if (event instanceof RunEvent.RunStarted started) {
      return new RunStateValue(Optional.of(RunFacts.of(started)), awaited, timer);
    }
    RunFacts known =
        facts.orElseThrow(
            () ->
                new IllegalStateException(
                    "a run cannot begin with " + event.getClass().getSimpleName()));
    Optional<RunFacts> next = Optional.of(known.apply(event));
    return event instanceof RunEvent.RunEnded
        ? new RunStateValue(next, Optional.empty(), Optional.empty())
        : new RunStateValue(next, awaited, timer);
  }

  @Override
  public boolean isPaused() {
    return facts
        .filter(
            known ->
                known.pace().gear() == Pace.Gear.PAUSED
                    && known.stopping().isEmpty()
                    && known.ended().isEmpty())
        .isPresent();
  }

  @Override
  public int iteration() {
    return facts.map(known -> known.cycle().iteration()).orElse(0);
  }

  @Override
  public Optional<RunResult> result() {
    return facts.flatMap(RunFacts::result);
  }
}
