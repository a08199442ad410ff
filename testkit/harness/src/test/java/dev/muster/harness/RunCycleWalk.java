package dev.muster.harness;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunMachine;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.team.domain.Team;
import java.time.Instant;
import java.util.Optional;
import java.util.Random;

/** One run in reflect mode that nobody disturbs, drawn by the stages of its iterations. */
final class RunCycleWalk {
  private final Random random;
  private final Diagram diagram;
  private final RunAnswers answers;
  private RunState state = RunState.initial();
  private Optional<String> approver = Optional.empty();
  private String stage = "";

  /** What the latest event that ended a stage said, as a label for the edge that follows. */
  private String cause = "";

  RunCycleWalk(Random random, Diagram diagram) {
    this.random = random;
    this.diagram = diagram;
    answers = new RunAnswers(random);
    answers.tidy = true;
  }

  void walk() {
    // An orchestrator with a worktree of its own would add a merge after each of its turns.
    Team.Worktrees worktrees =
        random.nextBoolean() ? Team.Worktrees.SHARED : Team.Worktrees.FULLY_ISOLATED;
    RunSpec spec = answers.spec(Team.Mode.REFLECT, worktrees).maxIterations(4).build();
    approver = spec.team().approver();
    take(new RunInput.Start("r", spec));
    while (!state.awaited().isEmpty()) {
      RunInput answer = answers.answer(answers.pick(state.awaited()));
      // A failed task ends a run at any stage, as the run's own diagram shows.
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
            : switch (random.nextInt(8)) {
              case 0 -> turn.result().withText("not yet");
              case 1 -> turn.result().withText("[[NEEDS_ITERATION]]");
              default -> turn.result();
            });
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
        case WORK, REVIEW -> enter(approver.equals(Optional.of(e.member())) ? "Approve" : "Work");
        case JUDGE -> enter("Judge");
        case NUDGE, RESOLVE -> enter("Merge");
        case VERDICT -> diagram.edge(stage, stage, "doubt");
        default -> throw new AssertionError("nothing here calls for " + e);
      }
    } else if (event instanceof RunEvent.Surveyed
        || event instanceof RunEvent.WorkMerged
        || event instanceof RunEvent.MergeRefused) {
      enter("Merge");
    } else if (event instanceof RunEvent.PlanRead e) {
      cause = e.plan().assignments().isEmpty() ? "no assignment" : "assignments";
    } else if (event instanceof RunEvent.PlanKept) {
      cause = "plan kept";
    } else if (event instanceof RunEvent.Judged e) {
      cause = e.complete() ? "goal met" : "";
    } else if (event instanceof RunEvent.GateStarted e && e.iteration() > 0) {
      enter(e.gate().equals(RunSpec.Check.REVIEW.label()) ? "Panel" : "Check");
    } else if (event instanceof RunEvent.EvidenceGathered && !stage.equals("Panel")) {
      enter("Check");
    } else if (event instanceof RunEvent.IterationEnded e) {
      cause = e.verdict().name();
      enter("Verdict");
    } else if (event instanceof RunEvent.RunEnded e && !stage.isEmpty() && !isQuestion(e)) {
      cause = e.outcome().label();
      enter("Ended");
    }
  }

  /** Any turn may end in one, and an edge from each stage would only hide the others. */
  private boolean isQuestion(RunEvent.RunEnded end) {
    return end.outcome() == RunOutcome.BLOCKED && !stage.equals("Check");
  }

  private void enter(String next) {
    if (!stage.isEmpty() && (!next.equals(stage) || !cause.isEmpty())) {
      diagram.edge(stage, next, cause);
    }
    stage = next;
    cause = "";
  }
}
