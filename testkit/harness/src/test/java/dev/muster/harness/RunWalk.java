package dev.muster.harness;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunMachine;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** One run's machine, with its tasks answered at random among pauses, cancels and restarts. */
final class RunWalk {
  static final String FOLDED = "Folded";

  private static final String VERDICT = "[[GROUP_REFLECT_COMPLETE]]";

  private final Random random;
  private final Diagram diagram;
  private RunState state = RunState.initial();
  private RunState folded = RunState.initial();
  private RunInput tick = new RunInput.Tick(0);
  private String place = "New";

  RunWalk(Random random, Diagram diagram) {
    this.random = random;
    this.diagram = diagram;
  }

  void walk() {
    RunSpec.Check check = new RunSpec.Check("check", false, Duration.ofMinutes(1));
    RunSpec.Builder spec = RunSpec.builder(Teams.implementAndChallenge(), "goal").maxIterations(2);
    if (random.nextBoolean()) {
      spec.setup(check);
    }
    if (random.nextBoolean()) {
      spec.gate(check);
    }
    take(new RunInput.Start("r", spec.budget(Budget.none().withTime(Duration.ofHours(1))).build()));
    while (state.result().isEmpty()) {
      take(next());
    }
  }

  private RunInput next() {
    if (state.isPaused() && random.nextInt(4) == 0) {
      return new RunInput.Cancel("stop");
    }
    int choice = random.nextInt(40);
    if (choice < 5 || place.equals("GaveUp")) {
      state = folded;
      place = FOLDED;
      return new RunInput.Restart();
    }
    return switch (choice) {
      case 5 -> new RunInput.Cancel("stop");
      case 6, 7, 8, 9, 10 -> new RunInput.Pause();
      case 11 -> tick;
      default -> state.awaited().map(this::answer).orElse(new RunInput.Resume());
    };
  }

  private RunInput answer(RunEffect.Task task) {
    long step = task.step();
    Snapshot snapshot = new Snapshot("code", Optional.empty());
    if (random.nextInt(25) == 0) {
      return new RunInput.TaskFailed(step, "broken");
    } else if (task instanceof RunEffect.OpenWorkspace) {
      return new RunInput.WorkspaceOpened(
          step, new Site("/", Optional.empty(), snapshot), List.of());
    } else if (task instanceof RunEffect.TakeOver) {
      return new RunInput.TakenOver(step);
    } else if (task instanceof RunEffect.TakeTurn turn) {
      // One reply that serves as a plan, as work and as a verdict.
      String text = "@worker:implementer\na\n@end\n@worker:challenger\nb\n@end\n" + VERDICT;
      return new RunInput.TurnTaken(
          step, "s1", TurnResult.of(turn.turn(), TurnOutcome.COMPLETED, "", text));
    } else if (task instanceof RunEffect.SaveWork) {
      return new RunInput.Saved(step, snapshot, List.of());
    } else if (task instanceof RunEffect.ReadDiff) {
      return new RunInput.DiffRead(step, "");
    }
    return new RunInput.Checked(
        step, random.nextInt(4) == 0 ? CheckResult.fail("failed") : CheckResult.pass());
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
    String waiting = state.result().isPresent() ? "Ended" : state.isPaused() ? "Paused" : "GaveUp";
    String reached = state.awaited().map(task -> task.getClass().getSimpleName()).orElse(waiting);
    if (step.effects().stream().anyMatch(RunEffect.GiveUp.class::isInstance)) {
      reached = "GaveUp";
    }
    if (!reached.equals(place)) {
      diagram.edge(place, reached, input.getClass().getSimpleName());
    }
    place = reached;
  }
}
