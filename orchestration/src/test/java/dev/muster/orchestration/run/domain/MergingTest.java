package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.team;
import static dev.muster.orchestration.team.domain.Team.Mode.BROADCAST;
import static dev.muster.orchestration.team.domain.Team.Mode.ORCHESTRATOR;
import static dev.muster.orchestration.team.domain.Team.Mode.REFLECT;
import static dev.muster.orchestration.team.domain.Team.Mode.SEQUENTIAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.ScriptedTeam;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How the work of members with their own worktrees reaches the run's branch. */
class MergingTest extends ScriptedTasks {
  @BeforeEach
  void bothWorkersEdit() {
    edits.addAll(List.of("a work", "b work"));
  }

  @Test
  void workersGoAtOnceAndAreMergedInTheRadarsOrderBeforeTheApproverLooks() {
    survey = new RadarSurvey(List.of("c", "b"), List.of());
    start(isolated(team(REFLECT, "a", "b", "c").approver("c")));
    until("a work");
    assertThat(awaited()).containsExactly("a work", "b work");

    RunResult result = finish();
    assertThat(answered)
        .containsExactly(
            PLAN,
            "a work",
            "b work",
            "AskRadar",
            "merge [b, a]",
            "update c",
            "ReadDiff",
            "c work",
            JUDGE);
    assertThat(result.outcome()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(result.changed()).isTrue();
    assertThat(result.worktrees()).containsOnlyKeys("a", "b", "c").containsEntry("a", site("a"));
    assertThat(prompt(PLAN, 1)).contains("at the same time", "Only c waits");
    assertThat(prompt("a work", 1)).contains("yours alone");
    assertThat(prompt("c work", 1)).contains("What the workers before you said", "b work #1");
  }

  @Test
  void inSequenceEachStartsFromWhatTheLastOneMerged() {
    run(isolated(team(SEQUENTIAL, "a", "b")));
    assertThat(answered).containsExactly("a work", "merge [a]", "update b", "b work", "merge [b]");
  }

  @Test
  void anIsolatedOrchestratorSeesTheWorkBeforeItJudges() {
    run(spec(team(REFLECT, "a").worktrees(Team.Worktrees.ORCHESTRATOR_ISOLATED)));
    assertThat(answered).containsExactly(PLAN, "a work", "update orchestrator", JUDGE);
  }

  @Test
  void withNoRadarWorkIsMergedInRosterOrder() {
    run(isolated(team(BROADCAST, "a", "b")).radar(false));
    assertThat(answered).containsExactly("a work", "b work", "merge [a, b]");
  }

  @Test
  void aRadarThatFailsCostsOnlyANotice() {
    start(isolated(team(BROADCAST, "a", "b")));
    tell(new RunInput.TaskFailed(until("AskRadar").step(), "no git"));

    assertThat(finish().notices()).singleElement().asString().contains("radar failed", "no git");
    assertThat(answered).endsWith("merge [a, b]");
  }

  @Test
  void twoThatConflictAndHaveFinishedTakeOneTurnAndEachWasToldTheOthersTask() {
    conflicts.put("b", 1);
    survey =
        new RadarSurvey(List.of(), List.of(new RadarSurvey.Collision("a", "b", List.of("f.txt"))));
    run(isolated(team(REFLECT, "a", "b")));
    assertThat(answered)
        .endsWith(
            "b work",
            "AskRadar",
            "merge [a, b]",
            "update b",
            "b resolve",
            "update b",
            "merge [b]",
            JUDGE);
    assertThat(prompt("a work", 1))
        .contains("b: The task of b.")
        .doesNotContain("a: The task of a.");
    assertThat(prompt("b resolve", 1)).contains("Look past the conflicted lines");
  }

  @Test
  void workThatWouldBreakWaitsTakesInItsPeersAndHasOneTurn() {
    edits.addAll(List.of("c work", "a nudge"));
    survey = new RadarSurvey(List.of("b", "a", "c"), List.of(breaking("a", "b")));
    run(isolated(team(REFLECT, "a", "b", "c")));
    assertThat(answered)
        .endsWith("AskRadar", "merge [b, c]", "update a", "a nudge", "merge [a]", JUDGE);
    assertThat(prompt("a nudge", 1))
        .contains("collision with b", "total is gone", "The task of b.", "merged into your folder");
    assertThat(prompt(JUDGE, 1)).contains("a, given a collision to mend");
  }

  @Test
  void workThatBothConflictsAndBreaksStillHasOneTurn() {
    conflicts.put("b", 1);
    survey = new RadarSurvey(List.of("a", "b"), List.of(breaking("a", "b")));
    run(isolated(team(REFLECT, "a", "b")));
    assertThat(answered).contains("b resolve").doesNotContain("a nudge", "b nudge");
    assertThat(prompt("b resolve", 1)).contains("total is gone");
  }

  @Test
  void aSurveyThatAFleetStoredWithoutBreaksGivesBothTheirTurnAsItsHistoryHasIt() {
    survey =
        new RadarSurvey(
            List.of(),
            List.of(new RadarSurvey.Collision("a", "b", List.of("f.txt"), Optional.empty())));
    run(isolated(team(BROADCAST, "a", "b")));
    assertThat(answered).endsWith("a nudge", "b nudge", "merge [a, b]");
  }

  private static RadarSurvey.Collision breaking(String a, String b) {
    return new RadarSurvey.Collision(
        a, b, List.of("use.py"), Optional.of(List.of("total is gone")));
  }

  @Test
  void aConflictGoesBackToItsOwnerWhoIsToldWhatIsStillWrong() {
    conflicts.put("b", 2);
    RunResult result = run(isolated(team(REFLECT, "a", "b")).radar(false));

    assertThat(answered)
        .endsWith(
            "merge [a, b]",
            "update b",
            "b resolve",
            "update b",
            "b resolve",
            "update b",
            "merge [b]",
            JUDGE);
    assertThat(result.outcome()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(result.notices()).isEmpty();
    assertThat(prompt("b resolve", 1))
        .contains(
            "The task of b.", "f.txt", "is commit commit-b work #1; theirs is commit-start + a")
        .doesNotContain("still not resolved");
    assertThat(prompt("b resolve", 2)).contains("still not resolved", "f.txt has markers");
    assertThat(prompt(JUDGE, 1)).contains("b, given a merge conflict");
  }

  @Test
  void conflictsAreResolvedOneAtATimeAgainstAllThatWasMergedBefore() {
    conflicts.put("a", 1);
    conflicts.put("b", 1);
    run(isolated(team(BROADCAST, "a", "b")).radar(false));

    assertThat(answered)
        .endsWith(
            "update a",
            "a resolve",
            "update a",
            "merge [a]",
            "update b",
            "b resolve",
            "update b",
            "merge [b]");
    assertThat(prompt("a resolve", 1)).doesNotContain("What your task was");
  }

  @Test
  void eachMemberHasTwoTurnsToResolveAndWhatIsLeftFailsTheRun() {
    conflicts.put("a", 9);
    conflicts.put("b", 9);
    reply("b resolve", ended(TurnOutcome.FAILED, ""));
    RunResult result = run(isolated(team(ORCHESTRATOR, "a", "b")).radar(false));

    assertThat(answered)
        .endsWith("a resolve", "update a", "update b", "b resolve", "b resolve", SUMMARY);
    assertThat(result.outcome()).isEqualTo(RunOutcome.FAILED);
    assertThat(result.unmerged()).containsExactly("a", "b");
    assertThat(result.reason())
        .contains("the work of b is not merged: it has not resolved its conflict in f.txt");
    assertThat(prompt(SUMMARY, 1)).contains("What is not on the team's branch");
  }

  @Test
  void aConflictThatOutlastsAnIterationWaitsForTheNextPlanAndGoesWithTheTask() {
    conflicts.put("b", 3);
    RunResult result = run(isolated(team(REFLECT, "a", "b")).radar(false));

    assertThat(result.iterations()).isEqualTo(2);
    assertThat(answered).containsSequence(JUDGE, PLAN, "update a", "a work", "b work", "update b");
    assertThat(prompt(PLAN, 2)).contains("overridden", "the work of b is not merged");
    assertThat(prompt("b work", 2)).contains("Your merge conflict");
  }

  @Test
  void keepingOneSideMustBeSaidOnALineOfItsOwnAndIsPassedOnToTheUser() {
    conflicts.put("a", 1);
    conflicts.put("b", 2);
    reply("a resolve", said("No need for [[ONE_SIDE_KEPT]] here."));
    reply("b resolve", said("It is binary.\n**[[ONE_SIDE_KEPT]]**"));
    start(isolated(team(BROADCAST, "a", "b")).radar(false));
    until("b resolve");
    answerOne();
    until("b resolve");
    assertThat(machine.events).noneMatch(RunEvent.Noticed.class::isInstance);

    assertThat(finish().notices())
        .containsExactly(
            "b says that it kept one side on purpose in resolving its conflict in f.txt");
  }

  @Test
  void aMemberThatTheUserStoppedIsNotAskedToResolve() {
    conflicts.put("a", 1);
    start(isolated(team(BROADCAST, "a")));
    until("a work");
    tell(new RunInput.StopMember("a"));

    assertThat(finish().unmerged()).containsExactly("a");
    assertThat(answered).doesNotContain("a resolve");
  }

  @Test
  void aProjectThatRefusesEveryMergeCannotKeepTheRunGoing() {
    start(isolated(team(BROADCAST, "a")));
    for (int refused = 0; refused < 8; refused++) {
      until("merge [a]");
      conflicts.put("a", 1);
      answerOne();
      conflicts.clear();
    }
    assertThat(awaited()).containsExactly("inspect");
    assertThat(finish().reason()).isEqualTo("the work of a is not merged");
  }

  @Test
  void workThatIsMergedAfterTheApprovalVoidsItButTheApproversOwnDoesNot() {
    reply(
        PLAN,
        said(ScriptedTeam.assign("a", "b")),
        said(ScriptedTeam.assign("a")),
        said(ScriptedTeam.assign("b")));
    reply(JUDGE, said("More."), said(COMPLETE));
    RunResult result = run(isolated(team(REFLECT, "a", "b").approver("b")));

    assertThat(prompt(PLAN, 3)).contains("a changed the code after b approved");
    assertThat(result.outcome()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(result.iterations()).isEqualTo(3);
  }

  @Test
  void setupRunsInEachWorktreeInTurn() {
    run(isolated(team(BROADCAST, "a")).setup(command("fetch")).setup(command("build")));
    assertThat(answered).startsWith("fetch", "build", "fetch a", "build a", "a work");
  }
}
