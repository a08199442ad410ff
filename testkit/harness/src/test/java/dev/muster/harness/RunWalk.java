package dev.muster.harness;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.turn.domain.Budget;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunMachine;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.team.domain.Team;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Runs of the run machine, with their tasks answered at random among pauses, cancels and restarts.
 * It draws them twice: by the oldest task that they wait for, and by phases.
 */
final class RunWalk {
  private static final String FOLDED = "Folded";
  private static final String WORKING = "Working";
  private static final Set<String> PHASES_OF_WORK = Set.of("Preparing", "Iterating", "Rewinding");

  final Diagram byTask = new Diagram("New");
  final Diagram byPhase = new Diagram(WORKING);

  private final Diagram working = byPhase.inside(WORKING, "Preparing");
  private final Random random;
  private final RunAnswers answers;
  private RunState state = RunState.initial();
  private RunState folded = RunState.initial();
  private RunInput tick = new RunInput.Tick(0);
  private String awaited = "New";
  private String phase = "Preparing";

  RunWalk(Random random) {
    this.random = random;
    answers = new RunAnswers(random);
  }

  /** One run, from its start to its end, and through any follow-ups. */
  void walk() {
    state = RunState.initial();
    folded = state;
    awaited = "New";
    phase = "Preparing";
    Team.Mode mode = answers.pick(List.of(Team.Mode.values()));
    RunSpec.Builder spec =
        answers.spec(mode, answers.pick(List.of(Team.Worktrees.values()))).maxIterations(2);
    if (random.nextInt(4) == 0) {
      spec.maxUsageWait(Duration.ZERO);
    }
    take(
        new RunInput.Start(
            "r", spec.budget(Budget.none().withTime(Duration.ofHours(1)).withTokens(100)).build()));
    finish();
    while (random.nextInt(4) == 0) {
      Optional<Boolean> merges = Optional.of(random.nextBoolean());
      RunInput.UserAnswer more =
          new RunInput.UserAnswer(
              "more", false, merges, Optional.empty(), Optional.empty(), Optional.empty());
      restart();
      take(
          new RunInput.Restart(
              Optional.empty(), Optional.empty(), Optional.empty(), Optional.of(more)));
      List.copyOf(state.awaited()).forEach(takeOver -> take(answers.answer(takeOver)));
      finish();
    }
  }

  private void finish() {
    while (!state.isOver()) {
      take(next());
    }
  }

  private void restart() {
    state = folded;
    awaited = FOLDED;
    phase = "Stored";
  }

  private RunInput next() {
    if (state.isPaused() && random.nextInt(4) == 0) {
      return new RunInput.Cancel("stop");
    }
    int choice = random.nextInt(80);
    if (choice < 6
        || awaited.equals("GaveUp")
        || (state.result().isPresent() && state.awaited().isEmpty())) {
      restart();
      return new RunInput.Restart(
          Optional.of(new RunInput.Rewind(1, "")).filter(rewind -> choice == 0),
          Optional.empty(),
          Optional.empty(),
          Optional.of(new RunInput.UserAnswer("so", choice % 2 == 0))
              .filter(answer -> choice > 10 && isBlocked()));
    }
    if (awaited.equals("UsageWait") && choice > 40) {
      return tick;
    }
    return switch (choice) {
      case 6 -> new RunInput.Cancel("stop");
      case 7, 8, 9, 10, 11, 12 -> new RunInput.Pause();
      case 13 -> tick;
      case 14 -> new RunInput.Send(Optional.of(answers.pick(RunAnswers.WORKERS)), "more");
      case 15 -> new RunInput.StopMember(answers.pick(RunAnswers.WORKERS));
      case 16 -> new RunInput.Rewind(1, "again");
      default ->
          state.awaited().isEmpty()
              ? new RunInput.Resume()
              : answers.answer(answers.pick(state.awaited()));
    };
  }

  private boolean isBlocked() {
    return state.result().flatMap(RunResult::question).isPresent();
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
      byTask.tookEffect(input);
    }
    boolean gaveUp = step.effects().stream().anyMatch(RunEffect.GiveUp.class::isInstance);
    String reached = gaveUp ? "GaveUp" : nowAwaited();
    if (!reached.equals(awaited)) {
      byTask.edge(awaited, reached, input.getClass().getSimpleName());
    }
    // A real driver gives the machine no input after it has given up.
    if (!awaited.equals("GaveUp")) {
      enter(phaseOf(reached), input);
    }
    awaited = reached;
  }

  private String nowAwaited() {
    if (!state.awaited().isEmpty()) {
      return state.awaited().get(0).getClass().getSimpleName();
    }
    if (state.result().isPresent()) {
      return "Ended";
    }
    if (state.isPaused()) {
      return "Paused";
    }
    return state.usageWait().isPresent() && !awaited.equals(FOLDED) ? "UsageWait" : "GaveUp";
  }

  private String phaseOf(String reached) {
    return switch (reached) {
      case "GaveUp" -> "Stored";
      case "TakeOver" -> "TakingOver";
      case "Paused", "UsageWait" -> "Waiting";
      case "Restore" -> "Rewinding";
      case "Ended" -> "Ended";
      default -> state.iteration() == 0 ? "Preparing" : "Iterating";
    };
  }

  private void enter(String next, RunInput input) {
    String label = input instanceof RunInput.Answer ? "answer" : input.getClass().getSimpleName();
    if (!outer(next).equals(outer(phase))) {
      byPhase.edge(outer(phase), outer(next), label);
    } else if (!next.equals(phase)) {
      working.edge(phase, next, label);
    }
    phase = next;
  }

  private static String outer(String phase) {
    return PHASES_OF_WORK.contains(phase) ? WORKING : phase;
  }
}
