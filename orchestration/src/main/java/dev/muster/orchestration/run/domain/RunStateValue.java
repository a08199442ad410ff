package dev.muster.orchestration.run.domain;

import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.List;
import java.util.Optional;

record RunStateValue(Optional<RunFacts> facts, PendingTasks pending) implements RunState {
  @Override
  public RunStateValue apply(RunEvent event) {
    if (event instanceof RunEvent.MemberActivity
        || event instanceof RunEvent.CollisionFound
        || event instanceof RunEvent.Missed) {
      return this;
    }
    if (event instanceof RunEvent.RunStarted started) {
      return new RunStateValue(Optional.of(RunFacts.of(started)), pending);
    }
    RunFacts known =
        facts.orElseThrow(
            () ->
                new IllegalStateException(
                    "a run cannot begin with " + event.getClass().getSimpleName()));
    return new RunStateValue(
        Optional.of(known.apply(event)),
        event instanceof RunEvent.RunEnded ? PendingTasks.NONE : pending);
  }

  @Override
  public List<RunEffect.Task> awaited() {
    return pending.tasks();
  }

  @Override
  public boolean isPaused() {
    return facts
        .filter(
            known ->
                known.pause() == RunFacts.Pause.PAUSED
                    && !known.isHalting()
                    && known.ended().isEmpty())
        .isPresent();
  }

  @Override
  public Optional<RunEvent.UsageWaitStarted> usageWait() {
    return facts.flatMap(known -> known.limits().current());
  }

  @Override
  public boolean isEnding() {
    return facts
        .filter(known -> known.stopping().isPresent() || known.ended().isPresent())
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

  @Override
  public Optional<Site> site() {
    return facts.flatMap(known -> known.workspaces().own()).map(WorkspaceProgress.Entry::site);
  }

  @Override
  public Optional<Snapshot> saved() {
    return facts
        .flatMap(known -> known.cycle().conflictWithUser())
        .map(MergeConflict::own)
        .or(
            () ->
                facts
                    .flatMap(known -> known.workspaces().own())
                    .map(WorkspaceProgress.Entry::latest));
  }

  @Override
  public Evidence evidence() {
    return facts.map(known -> known.cycle().evidence()).orElseGet(Evidence::none);
  }

  @Override
  public Optional<String> answer() {
    return facts.flatMap(known -> known.cycle().answer());
  }
}
