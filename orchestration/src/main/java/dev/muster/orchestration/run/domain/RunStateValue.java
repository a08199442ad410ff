package dev.muster.orchestration.run.domain;

import java.util.Optional;

record RunStateValue(Optional<RunFacts> facts, Optional<RunEffect.Task> awaited)
    implements RunState {
  @Override
  public RunStateValue apply(RunEvent event) {
    if (event instanceof RunEvent.MemberActivity || event instanceof RunEvent.Missed) {
      return this;
    }
    if (event instanceof RunEvent.RunStarted started) {
      return new RunStateValue(Optional.of(RunFacts.of(started)), awaited);
    }
    RunFacts known =
        facts.orElseThrow(
            () ->
                new IllegalStateException(
                    "a run cannot begin with " + event.getClass().getSimpleName()));
    return new RunStateValue(
        Optional.of(known.apply(event)),
        event instanceof RunEvent.RunEnded ? Optional.empty() : awaited);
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
