package dev.muster.orchestration.run.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.ScriptedTeam;
import dev.muster.orchestration.prompt.internal.domain.FindingLines;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Verdict;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A team whose workers are all reviewers, and the change that it is given. */
class ReviewersTest extends ScriptedTasks {
  private static final String DIFF = "--- a/db.py\n+++ b/db.py\n@@ -1 +1 @@\n-old\n+new\n";

  private final Team.Builder team =
      Team.builder("Squad")
          .mode(Team.Mode.ORCHESTRATOR)
          .worker(Member.of("a", "").asReviewer())
          .worker(Member.of("b", "").asReviewer());

  @BeforeEach
  void nobodyFindsAnything() {
    reply("a work", said("NO_FINDINGS").withTools(1, List.of()));
    reply("b work", said("NO_FINDINGS"));
  }

  @Test
  void thePlannerGetsTheFilesAndEachReviewerTheDiff() {
    assertThat(review(DIFF, true).verdict()).isEqualTo(Verdict.APPROVE);
    assertThat(prompt(PLAN, 1))
        .contains("since main", "db.py (modified, +1 -1)")
        .doesNotContain("+new");
    assertThat(prompt("b work", 1)).contains("1 +new").doesNotContain("hard cap");
    assertThat(finish().reason()).contains("the review's verdict is approve");
  }

  @Test
  void findingsAreAnchoredInTheChangeAndListedWorstFirstWithinALimit() {
    reply(
        "a work", said("LOW|db.py:1|Odd name||design\nHIGH|db.py:40|Leaks the handle|Close it|io"));
    ReviewReport report = review(DIFF, true);
    String worst = "HIGH db.py:40: Leaks the handle Fix: Close it (a)\n";

    assertThat(report.findings()).extracting(Finding::anchored).containsExactly(false, true);
    assertThat(prompt(SUMMARY, 1)).contains(worst + "LOW db.py:1: Odd name (a)", "- a: ok\n");
    assertThat(FindingLines.of(report, 100)).isEqualTo(worst + "and 1 more, no worse than these");
    assertThat(FindingLines.of(report, 60)).isEqualTo("and 2 more, no worse than these");
  }

  @Test
  void aReviewerThatWasNotAssignedIsNotApprovedForByTheOthers() {
    reply(PLAN, said(ScriptedTeam.assign("a")));
    assertIncomplete(review(DIFF, true), "1 of 2");
    assertThat(prompt(SUMMARY, 1)).contains("b: skipped (it was not assigned)");
  }

  @Test
  void noChangeIsNothingToApprove() {
    assertIncomplete(review("", true), "nothing to review in the changes since main");
    assertThat(answered).doesNotContain(PLAN, "a work");
  }

  @Test
  void aDiffThatLacksItsLastFilesIsNotApproved() {
    assertIncomplete(review(DIFF, false), "the diff was cut off");
  }

  @Test
  void aDiffThatCannotBeReadIsNotApproved() {
    assertIncomplete(review("@@ nonsense", true), "could not be read");
  }

  @Test
  void proseIsRestatedOnceAsAPanelWouldAsk() {
    reply("a work", said("The handle leaks, I think."));
    reply("a review", said("HIGH|db.py:1|Leaks the handle|Close it|io"));

    assertThat(review(DIFF, true).verdict()).isEqualTo(Verdict.CHANGES_REQUESTED);
    assertThat(prompt("a review", 1)).contains(ReviewerResult.answerFormat().strip());
    assertThat(answered).doesNotContain("b review");
  }

  @Test
  void soItIsInATeamWithOtherWorkers() {
    team.worker(Member.of("maker", ""));
    reply(PLAN, said(ScriptedTeam.assign("a", "b")));
    reply("a work", said("The handle leaks, I think."));
    reply("a review", said("HIGH|db.py:1|Leaks the handle|Close it|io"));

    assertThat(run(spec(team)).teamReview().orElseThrow().findings()).hasSize(1);
  }

  @Test
  void inReflectModeTheFindingsGoToTheJudgeAndTheNextPlan() {
    team.mode(Team.Mode.REFLECT).worker(Member.of("maker", "")).evaluator(Member.of("critic", ""));
    reply("critic judge", said("SCORE: 10/10"));
    reply("a work", said("HIGH|db.py:1|Leaks the handle|Close it|io"));
    reply(PLAN, said(ScriptedTeam.assign("a", "b")), said(ScriptedTeam.assign("maker")));
    RunResult result = run(spec(team));

    assertThat(answered).doesNotContain("ReadChange");
    assertThat(List.of(prompt("critic judge", 1), prompt(PLAN, 2)))
        .allMatch(prompt -> prompt.contains("HIGH db.py:1: Leaks the handle"));
    assertThat(prompt("critic judge", 2)).doesNotContain("findings, merged");
    assertThat(result.teamReview().orElseThrow().findings()).hasSize(1);
  }

  private static void assertIncomplete(ReviewReport report, String reason) {
    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.reason()).contains(reason);
  }

  private ReviewReport review(String diff, boolean whole) {
    patch = Optional.of(new Patch("main", "abc123", diff, whole));
    return run(spec(team)).teamReview().orElseThrow();
  }
}
