package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewerResult;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReviewGateTest extends GitRuns {
  private final ReviewOptions panel =
      ReviewOptions.builder().reviewer(Reviewer.of("security", scripted.agent())).build();

  @Override
  Muster muster(Path project) {
    return Muster.builder()
        .project(project)
        .state(temp.resolve("state"))
        .agent(scripted.agent())
        .review(panel)
        .build();
  }

  @BeforeEach
  void script() {
    scripted.answers("implementer", n -> shell("echo version-" + n + " > app.py"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void findingsGoBackToTheWorkersAndOnlyApprovalPasses(boolean inPlace) {
    options.inPlace(inPlace);
    scripted.says("security", "HIGH|app.py:1|The token is logged|Mask it|security", "NO_FINDINGS");

    assertThat(complete().iterations()).isEqualTo(2);
    assertThat(scripted.prompt("security", 1)).contains("+version-1");
    assertThat(scripted.prompt("implementer", 2))
        .contains("changes_requested", "HIGH app.py:1: The token is logged Fix: Mask it");
  }

  @Test
  void aDismissedFindingIsKeptButNeitherBlocksNorGoesToTheTeam() {
    String row = "HIGH|app.py:1|The token is logged|Mask it|security";
    Finding known =
        ReviewAggregator.builder()
            .build()
            .aggregate(List.of(ReviewerResult.of("ann", row)))
            .findings()
            .get(0);
    options.review(panel.toBuilder().dismissed(List.of(known.known())).build());
    scripted.says("security", row + "\nHIGH|app.py:1|Input is run as code|Parse it|security", row);

    assertThat(complete().iterations()).isEqualTo(2);
    assertThat(scripted.prompt("implementer", 2))
        .contains("Input is run as code", "1 dismissed")
        .doesNotContain("The token is logged");
  }

  @Test
  void aPanelThatCouldNotReviewDoesNotPass() {
    options.maxIterations(1);
    scripted.plays("security", Script.empty().fail("no quota"));

    assertThat(run(user.root()).reason())
        .contains("the check 'review panel' did not pass: incomplete");
  }

  @Test
  void aRunCanDoWithoutItAndNoChangeNeedsNoReview() {
    scripted.plays("implementer", Script.says("Nothing to do."), shell("echo x > app.py"));
    complete();
    options.noReview();

    assertThat(complete().changed()).isTrue();
    assertThat(scripted.prompts("security")).isEmpty();
  }

  private static Script spending(String answer) {
    return Script.says(answer).emit(new AgentEvent.Used(Usage.of(60, 0)));
  }

  @ParameterizedTest
  @CsvSource({
    "NO_FINDINGS,COMPLETED",
    "HIGH|app.py:1|Still logged|Mask it|security,BUDGET_EXHAUSTED"
  })
  void whatThePanelSpendsIsTheRuns(String second, RunOutcome outcome) {
    options.budget(Budget.none().withTokens(100)).maxIterations(2);
    scripted.plays(
        "security",
        spending("HIGH|app.py:1|The token is logged|Mask it|security"),
        spending(second));

    RunResult result = run(user.root());

    assertThat(result.outcome()).as(result.reason()).isEqualTo(outcome);
    assertThat(result.usage()).contains(Usage.of(120, 0));
  }

  @Test
  void thePanelDoesNotStartOnceTheBudgetIsUsedUp() {
    options.budget(Budget.none().withTokens(60));
    scripted.plays(ScriptedTeam.JUDGE, spending(ScriptedTeam.COMPLETE));

    assertThat(run(user.root()).outcome()).isEqualTo(RunOutcome.BUDGET_EXHAUSTED);
    assertThat(scripted.prompts("security")).isEmpty();
  }

  @Test
  void thePanelIsStoppedWhenItReachesTheBudget() {
    options
        .budget(Budget.none().withTokens(60))
        .review(panel.toBuilder().reviewer(Reviewer.of("slow", scripted.agent())).build());
    scripted.plays("security", spending("NO_FINDINGS")).plays("slow", Script.empty().hang());

    assertThat(run(user.root()).reason()).isEqualTo("the run reached its budget of 60 tokens");
  }

  @Test
  void whatACancelledPanelSpentStaysSpent() {
    CompletableFuture<Void> reviewing = new CompletableFuture<>();
    scripted.plays("security", spending("So far").run(folder -> reviewing.complete(null)).hang());
    try (Muster muster = muster(user.root())) {
      Run run = start(muster);
      reviewing.join();
      run.cancel();

      assertThat(run.await().usage()).contains(Usage.of(60, 0));
    }
  }

  @Test
  void aSevereFindingFromAReviewerThatFailedIsInTheResult() {
    options.maxIterations(1);
    options.review(
        panel.toBuilder().reviewer(Reviewer.of("tests", scripted.agent())).quorum(1).build());
    scripted
        .says("security", "NO_FINDINGS")
        .plays("tests", Script.says("CRITICAL|app.py:1|Runs input|Stop|security").fail("killed"));

    assertThat(run(user.root()).reason())
        .contains("did not pass: incomplete", "tests also said: CRITICAL|app.py:1|Runs input");
  }

  @Test
  void anApprovalByOnlySomeReviewersIsNoticed() {
    options.review(
        panel.toBuilder().reviewer(Reviewer.of("tests", scripted.agent())).quorum(1).build());
    scripted.says("security", "NO_FINDINGS").plays("tests", Script.empty().fail("no quota"));

    assertThat(complete().notices())
        .containsExactly(
            "the check 'review panel' passed on the word of 1 of its 2 reviewers; raise its quorum to need more");
  }
}
