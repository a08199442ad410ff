package dev.muster.harness;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunMachine;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.team.domain.Team;
import java.time.Instant;
import java.util.Random;

/** One run in reflect mode that nobody disturbs, drawn by the stages of its iterations. */
final class RunCycleWalk {
  private final Random random;
  private final Diagram diagram;
  private final RunAnswers answers;
  private RunState state = RunState.initial();
  private String simulation = "";

  /** What the latest event that ended a simulation said, as a label for the edge that follows. */
  private String cause = "";

  RunCycleWalk(Random random, Diagram diagram) {
    this.random = random;
    this.diagram = diagram;
    answers = new RunAnswers(random);
  }

  void walk() {
    // An orchestrator with a worktree of its own would add a merge after each of its turns.
    Team.Worktrees worktrees =
        random.nextBoolean() ? Team.Worktrees.SHARED : Team.Worktrees.FULLY_ISOLATED;
    take(
        new RunInput.Start(
            "r", answers.spec(Team.Mode.REFLECT, worktrees).maxIterations(4).build()));
    while (!state.awaited().isEmpty()) {
      RunInput answer = answers.answer(answers.pick(state.awaited()));
      // A failed task ends a run at any simulation, as the run's own diagram shows.
      if (!(answer instanceof RunInput.TaskFailed)) {
        take(answer instanceof RunInput.TurnTaken turn ? anyReply(turn) : answer);
      }
    }
  }

  private RunInput anyReply(RunInput.TurnTaken turn) {
    String id = turn.result().turn();
    return new RunInput.TurnTaken(
        turn.step(),
        turn.session(),
        turn.result().outcome() != TurnOutcome.COMPLETED
            ? TurnResult.of(id, TurnOutcome.FAILED, "broken", "")
            : random.nextInt(4) == 0 ? turn.result().withText("not yet") : turn.result());
  }

  private void take(RunInput input) {
    Step<RunState, RunEvent, RunEffect> step = RunMachine.next(state, input, Instant.EPOCH);
    state = step.state();
    step.events().forEach(this::follow);
  }

  private void follow(RunEvent event) {
    if (event instanceof RunEvent.MemberTurnRequested e) {
      switch (e.purpose()) {
        case PLAN -> enter("Plan");
        case WORK, REVIEW -> enter("Work");
        case JUDGE -> enter("Judge");
        case NUDGE, RESOLVE -> enter("Merge");
        default -> throw new AssertionError("nothing here calls for " + e);
      }
    } else if (event instanceof RunEvent.Surveyed
        || event instanceof RunEvent.WorkMerged
        || event instanceof RunEvent.MergeRefused) {
      enter("Merge");
    } else if (event instanceof RunEvent.PlanRead e) {
      cause = e.plan().assignments().isEmpty() ? "no assignment" : "assignments";
    } else if (event instanceof RunEvent.Judged e) {
      cause = e.complete() ? "goal met" : "";
    } else if (event instanceof RunEvent.GateStarted e && e.iteration() > 0) {
      enter("Check");
    } else if (event instanceof RunEvent.IterationEnded e) {
      cause = e.verdict().name();
      enter("Verdict");
    } else if (event instanceof RunEvent.RunEnded e && !simulation.isEmpty()) {
      cause = e.outcome().label();
      enter("Ended");
    }
  }

  private void enter(String next) {
    if (!simulation.isEmpty() && (!next.equals(simulation) || !cause.isEmpty())) {
      diagram.edge(simulation, next, cause);
    }
    simulation = next;
    cause = "";
  }
}
