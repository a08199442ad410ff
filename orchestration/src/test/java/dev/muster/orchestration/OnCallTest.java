package dev.muster.orchestration;

import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.JUDGE;
import static dev.muster.orchestration.ScriptedTeam.PLAN;
import static dev.muster.orchestration.ScriptedTeam.assign;
import static dev.muster.orchestration.run.domain.RunEvent.IterationVerdict.OVERRIDDEN;
import static dev.muster.orchestration.run.domain.RunOutcome.COMPLETED;
import static dev.muster.orchestration.run.domain.RunOutcome.FAILED;
import static dev.muster.orchestration.run.domain.RunOutcome.MAX_ITERATIONS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Twelve specialists, and a goal that needs few of them. */
class OnCallTest extends VirtualRuns {
  private final Team.Builder twelve =
      ScriptedTeam.team(
              Team.Mode.REFLECT,
              IntStream.rangeClosed(1, 12).mapToObj(n -> "s" + n).toArray(String[]::new))
          .workersOnCall(true);

  @Test
  void theRunCompletesWithOneAndBothPromptsSaySo() {
    scripted.says(PLAN, assign("s7")).plays("s7", project.edit("v1"));
    assertEnded(run(twelve.build()), COMPLETED, 1);
    assertThat(scripted.order()).containsExactly(PLAN, "s7", JUDGE);
    assertThat(scripted.prompt(PLAN, 1)).contains("assign only those that the goal needs");
    assertThat(scripted.prompt(JUDGE, 1)).contains("on call").doesNotContain("never assigned");
  }

  @Test
  void workersWhoAreNotOnCallAreAllNeeded() {
    scripted.says(PLAN, assign("s7")).plays("s7", project.edit("v1"));
    options.maxIterations(1);
    RunResult result = run(twelve.workersOnCall(false).build());
    assertEnded(result, MAX_ITERATIONS, 1);
    assertThat(result.reason()).contains("s1 was never assigned");
  }

  @Test
  void oneThatFailsOverridesTheJudgeUntilAnotherTakesOver() {
    scripted
        .says(PLAN, assign("s1", "s2"), assign("s3"))
        .says("s1", "Done.")
        .plays("s2", Script.empty().fail("no such model"))
        .says("s3", "Done.");
    assertEnded(run(twelve.build()), COMPLETED, 2);
    assertThat(verdicts()).startsWith(OVERRIDDEN);
    assertThat(scripted.prompt(PLAN, 2)).contains("s2 was assigned and failed");
  }

  @Test
  void aRunInWhichNobodyWorkedDoesNotComplete() {
    scripted.says(PLAN, assign("s1"), assign("s2"), assign("s3"));
    for (String worker : new String[] {"s1", "s2", "s3"}) {
      scripted.plays(worker, Script.empty().fail("no quota"));
    }
    assertEnded(run(twelve.build()), FAILED, 3);
  }

  @Test
  void theApproverIsStillNeeded() {
    scripted.says(PLAN, assign("s1"), assign("s2")).says("s1", "Done.").says("s2", COMPLETE);
    assertEnded(run(twelve.approver("s2").build()), COMPLETED, 2);
    assertThat(scripted.prompt(PLAN, 2))
        .contains("s2 was never assigned, so its approval is missing");
  }

  @Test
  void theyAreStillOnCallAfterACrash() {
    scripted.plays("s7", project.edit("v1"));
    CrashingJournal journal = new CrashingJournal();
    VirtualScheduler before = new VirtualScheduler();
    ScriptedTeam first =
        new ScriptedTeam().says(PLAN, assign("s7")).plays("s7", Script.empty().hang());
    String run =
        Muster.builder()
            .project(project)
            .agent(first.agent())
            .sharedJournal(journal.healthy())
            .scheduler(before)
            .executor(before)
            .build()
            .start(twelve.build(), GOAL)
            .id();
    before.advance(Duration.ofSeconds(1));
    journal.hostDies();

    builder.sharedJournal(journal.healthy());
    assertEnded(finish(muster().resume(run, RunOptions.defaults())), COMPLETED, 1);
    assertThat(scripted.order()).containsExactly("s7", JUDGE);
  }
}
