package dev.muster.harness;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunMachine;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;

/** One run's machine, with its tasks answered at random among pauses, cancels and restarts. */
final class RunWalk {
  static final String FOLDED = "Folded";

  private static final String VERDICT = "[[GROUP_REFLECT_COMPLETE]]";

  private static final List<String> WORKERS = List.of("a", "b", "c");

  private final Random random;
  private final Diagram diagram;
  private RunState state = RunState.initial();
  private RunState folded = RunState.initial();
  private RunInput tick = new RunInput.Tick(0);
  private String place = "New";
  private List<String> isolated = List.of();

  RunWalk(Random random, Diagram diagram) {
    this.random = random;
    this.diagram = diagram;
  }

  void walk() {
    RunSpec.Check check = new RunSpec.Check("check", false, Duration.ofMinutes(1));
    Team.Builder team =
        Team.builder("team")
            .mode(pick(List.of(Team.Mode.values())))
            .worktrees(pick(List.of(Team.Worktrees.values())))
            .approver("c");
    boolean reviews = random.nextInt(4) == 0;
    WORKERS.stream()
        .map(name -> Member.of(name, ""))
        .forEach(worker -> team.worker(reviews ? worker.asReviewer() : worker));
    RunSpec.Builder spec = RunSpec.builder(team.build(), "goal").maxIterations(2);
    isolated = spec.build().isolated();
    if (random.nextBoolean()) {
      spec.setup(check);
    }
    if (random.nextBoolean()) {
      spec.gate(check);
    }
    if (random.nextInt(4) == 0) {
      spec.maxUsageWait(Duration.ZERO);
    }
    take(
        new RunInput.Start(
            "r", spec.budget(Budget.none().withTime(Duration.ofHours(1)).withTokens(100)).build()));
    while (!state.isOver()) {
      take(next());
    }
  }

  private RunInput next() {
    if (state.isPaused() && random.nextInt(4) == 0) {
      return new RunInput.Cancel("stop");
    }
    int choice = random.nextInt(80);
    if (choice < 6
        || place.equals("GaveUp")
        || (state.result().isPresent() && state.awaited().isEmpty())) {
      state = folded;
      place = FOLDED;
      return new RunInput.Restart(
          Optional.of(new RunInput.Rewind(1, "")).filter(rewind -> choice == 0));
    }
    if (place.equals("UsageWait") && choice > 40) {
      return tick;
    }
    return switch (choice) {
      case 6 -> new RunInput.Cancel("stop");
      case 7, 8, 9, 10, 11, 12 -> new RunInput.Pause();
      case 13 -> tick;
      case 14 -> new RunInput.Send(Optional.of(pick(WORKERS)), "more");
      case 15 -> new RunInput.StopMember(pick(WORKERS));
      case 16 -> new RunInput.Rewind(1, "again");
      default -> state.awaited().isEmpty() ? new RunInput.Resume() : answer(pick(state.awaited()));
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private RunInput answer(RunEffect.Task task) {
    long step = task.step();
    Snapshot snapshot = new Snapshot("code" + random.nextInt(3), Optional.empty());
    if (random.nextInt(80) == 0) {
      return new RunInput.TaskFailed(step, "broken");
    } else if (task instanceof RunEffect.OpenWorkspace) {
      Site site = new Site("/", Optional.empty(), snapshot);
      return new RunInput.WorkspaceOpened(
          step,
          site,
          isolated.stream().collect(Collectors.toMap(member -> member, member -> site)),
          List.of());
    } else if (task instanceof RunEffect.TakeOver) {
      return new RunInput.TakenOver(step, List.of());
    } else if (task instanceof RunEffect.TakeTurn turn && random.nextInt(12) == 0) {
      return new RunInput.TurnTaken(
          step,
          "s1",
          TurnResult.of(turn.turn(), TurnOutcome.FAILED, "limit", "")
              .withCause(new FailureCause.UsageLimit(Optional.empty())));
    } else if (task instanceof RunEffect.TakeTurn turn) {
      // One reply that serves as a plan, as work and as a verdict.
      String text = "@worker:a\na\n@end\n@worker:b\nb\n@end\n@worker:c\nc\n@end\n" + VERDICT;
      return random.nextInt(40) == 0
          ? new RunInput.Spent(turn.turn(), Usage.of(100, 0))
          : new RunInput.TurnTaken(
              step, "s1", TurnResult.of(turn.turn(), TurnOutcome.COMPLETED, "", text));
    } else if (task instanceof RunEffect.SaveWork) {
      return new RunInput.Saved(step, snapshot, List.of());
    } else if (task instanceof RunEffect.ReadDiff) {
      return new RunInput.DiffRead(step, "");
    } else if (task instanceof RunEffect.ReadChange) {
      return new RunInput.ChangeRead(step, Optional.empty());
    } else if (task instanceof RunEffect.AskRadar) {
      return new RunInput.RadarRead(
          step,
          new RadarSurvey(WORKERS, sometimes(new RadarSurvey.Collision("a", "b", List.of("file")))),
          List.of());
    } else if (task instanceof RunEffect.MergeWork merge) {
      return new RunInput.Merged(
          step,
          merge.offers().stream()
              .map(offer -> new MergeAttempt(offer.member(), snapshot, sometimes("file")))
              .toList(),
          List.of());
    } else if (task instanceof RunEffect.CatchUp) {
      return new RunInput.Updated(
          step,
          new WorktreeUpdate(
              snapshot,
              sometimes(new MergeConflict(snapshot, snapshot, List.of("file"), List.of())).stream()
                  .findFirst()),
          List.of());
    } else if (task instanceof RunEffect.Restore) {
      return new RunInput.Restored(step, List.of());
    }
    return new RunInput.Checked(
        step, random.nextInt(4) == 0 ? CheckResult.fail("failed") : CheckResult.pass());
  }

  private <T> List<T> sometimes(T thing) {
    return random.nextInt(3) == 0 ? List.of(thing) : List.of();
  }

  private void take(RunInput input) {
    Step<RunState, RunEvent, RunEffect> step = RunMachine.next(state, input, Instant.EPOCH);
    state = step.state();
    step.events().forEach(event -> folded = folded.apply(event));
    for (RunEffect effect : step.effects()) {
      if (effect instanceof RunEffect.SetTimer timer) {
        tick = timer.input();
      }
    }
    if (!step.events().isEmpty() || !step.effects().isEmpty()) {
      diagram.tookEffect(input);
    }
    String going = state.usageWait().isPresent() && !place.equals(FOLDED) ? "UsageWait" : "GaveUp";
    String waiting = state.result().isPresent() ? "Ended" : state.isPaused() ? "Paused" : going;
    String reached =
        state.awaited().stream()
            .map(task -> task.getClass().getSimpleName())
            .findFirst()
            .orElse(waiting);
    if (step.effects().stream().anyMatch(RunEffect.GiveUp.class::isInstance)) {
      reached = "GaveUp";
    }
    if (!reached.equals(place)) {
      diagram.edge(place, reached, input.getClass().getSimpleName());
    }
    place = reached;
  }
}
