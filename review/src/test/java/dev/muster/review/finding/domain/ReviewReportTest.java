package dev.muster.review.finding.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.review.ReportFormat;
import dev.muster.review.SampleDiffs;
import dev.muster.review.change.domain.Diff;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a report says of itself, and whose words a finding takes. */
class ReviewReportTest {
  private static final ReviewerResult CLEAN = ReviewerResult.of("ann", "NO_FINDINGS");
  private static final ReviewerResult SILENT = ReviewerResult.of("zed", "");

  private final ReviewAggregator.Builder aggregator =
      ReviewAggregator.builder().diff(Diff.parse(SampleDiffs.APP + SampleDiffs.added("b.py", 1)));

  @Test
  void theReasonCountsFindingsAndReviewers() {
    assertThat(report(CLEAN).reason()).isEqualTo("no finding at or above HIGH");
    assertThat(report(CLEAN).partial()).isFalse();
    aggregator.quorum(1);
    assertThat(report(CLEAN, SILENT).reason())
        .endsWith("from the 1 of 2 reviewers that finished ok");
    assertThat(report(SILENT).reason()).isEqualTo("no reviewer was ok");
    assertThat(report(said("ann", "HIGH|a:1|One|f|c\nCRITICAL|b:1|Two|f|c")).reason())
        .isEqualTo("2 findings at or above HIGH");
    aggregator.quorum(2);
    assertThat(report(CLEAN, SILENT).reason()).startsWith("only 1 of 2 reviewers");
  }

  @Test
  void aPanelThatCouldReachNoVerdictIsRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> report(CLEAN, said("ANN", "[]")));
    aggregator.quorum(2);
    assertThatIllegalArgumentException().isThrownBy(() -> report(CLEAN));
  }

  @Test
  void dismissingAfterwardsGivesTheVerdictThatDismissingBeforehandWould() {
    ReviewerResult objects = said("ann", "HIGH|a:1|The cursor leaks|f|c\nLOW|b:1|Odd name|f|c");
    List<Runnable> rules =
        List.of(() -> {}, () -> aggregator.quorum(1), () -> aggregator.unfinished("cut off"));
    List<Verdict> verdicts = new ArrayList<>();
    for (Runnable rule : rules) {
      rule.run();
      aggregator.dismissed(List.of());
      ReviewReport report = report(objects, SILENT);
      List<Finding.Known> high = List.of(report.findings().get(0).known());
      assertThat(report.dismissing(List.of(report.findings().get(1).known())).verdict())
          .isEqualTo(Verdict.CHANGES_REQUESTED);

      ReviewReport after = report.dismissing(high);
      aggregator.dismissed(high);
      assertThat(ReportFormat.JSON.write(after))
          .isEqualTo(ReportFormat.JSON.write(report(objects, SILENT)));
      verdicts.add(after.verdict());
    }
    assertThat(verdicts).containsExactly(Verdict.INCOMPLETE, Verdict.APPROVE, Verdict.INCOMPLETE);
  }

  @Test
  void aFindingThatIsMoreSevereThanTheDismissedOneStillCounts() {
    Finding mild = report(said("ann", "LOW|a:1|The cursor leaks|f|c")).findings().get(0);
    ReviewReport report = report(said("ann", "HIGH|a:1|The cursor leaks|f|c"));

    assertThat(report.findings().get(0).fingerprint()).isEqualTo(mild.fingerprint());
    assertThat(report.dismissing(List.of(mild.known()))).isEqualTo(report);
  }

  @Test
  void anUnfinishedReviewCannotApprove() {
    assertThat(aggregator.unfinished("cancelled").build().aggregate(List.of(CLEAN)))
        .extracting(ReviewReport::verdict, ReviewReport::reason)
        .containsExactly(Verdict.INCOMPLETE, "cancelled");
  }

  @Test
  void anEarlierFindingIsFixedOnlyIfSomebodyLookedWhereItWas() {
    List<Finding.Known> earlier =
        List.of(
            known('1', ""), known('2', "b.py"), known('3', "gone.py"), known('4', "src/app.py"));
    aggregator.earlier(earlier);
    var half = new ReviewerResult.Coverage(List.of("b.py", "src/app.py"), List.of("src/app.py"));
    ReviewReport report =
        report(ReviewerResult.builder("ann", ReviewerStatus.OK).coverage(half).build());

    assertThat(report.unchecked()).isEqualTo(earlier.subList(0, 2));
    assertThat(report.fixed()).isEqualTo(earlier.subList(2, 4));
    assertThat(report(CLEAN).fixed()).isEqualTo(earlier);
  }

  @Test
  void rewordedFindingsStandInEachOfSeveralFiles() {
    String rows =
        "HIGH|a.py:1|The cursor is never closed|f|c\nLOW|b.py:1|The lock is taken twice|f|c";
    aggregator.earlier(report(said("ann", rows)).findings().stream().map(Finding::known).toList());
    assertThat(report(said("ann", rows.replace("|The", "|Sadly the"))).findings())
        .extracting(Finding::standing)
        .containsExactly(true, true);
  }

  @Test
  void linesThatTheDiffShowsKeepTwoRemarksApart() {
    aggregator.diff(Diff.parse(SampleDiffs.added("b.py", 100)));
    assertThat(
            report(
                    said("ann", "LOW|b.py:1|Not closed|f|c"),
                    said("ben", "LOW|b.py:99|Not closed|f|c"))
                .findings())
        .hasSize(2);
  }

  @Test
  void aTurnThatAHostRanKeepsItsUsageAndItsAnswerCounts() {
    TurnResult turn = TurnResult.of("t", TurnOutcome.COMPLETED, "", "[]").withUsage(Usage.of(1, 2));
    ReviewerResult result = ReviewerResult.of("ann", turn);
    assertThat(result.usage()).isEqualTo(turn.usage());
    assertThat(result.answers()).containsExactly(new ReviewerResult.Answer("[]", true));
    assertThat(ReviewerResult.answerFormat()).contains("NO_FINDINGS", "REVIEW_INCOMPLETE");
  }

  @Test
  void ofEquallySevereSourcesTheFullestSpeaksAndTheOthersFillItsGaps() {
    Finding finding =
        report(
                said("ann", "LOW|x.py:4|Cursor is not closed|Close|io"),
                said("ben", "LOW|x.py:4|Cursor is not closed|Close it|io"),
                said("cy", "LOW|x.py|The cursor is not closed||"))
            .findings()
            .get(0);

    assertThat(finding.problem()).isEqualTo("The cursor is not closed");
    assertThat(finding.fix()).isEqualTo("Close it");
    assertThat(finding.category()).isEqualTo("io");
    assertThat(finding.location()).hasToString("x.py:4");
  }

  @Test
  void aFindingWithNoLineStillTakesAFileFromAnySource() {
    assertThat(
            report(said("ann", "HIGH||Not closed|f|c"), said("ben", "LOW|x.py|Not closed|f|c"))
                .findings())
        .extracting(Finding::location)
        .containsExactly(new Location("x.py", 0, 0));
  }

  @Test
  void onlyAFindingInADeletedFileSaysSo() {
    aggregator.diff(
        Diff.parse(SampleDiffs.APP + "--- a/old\n+++ /dev/null\n@@ -1 +0,0 @@\n-check()\n"));
    assertThat(report(said("ann", "HIGH|old:1|One|f|c\nLOW|src/app.py:6|Two|f|c")).findings())
        .extracting(Finding::inDeletedFile)
        .containsExactly(true, false);
  }

  private static Finding.Known known(char digit, String file) {
    return new Finding.Known(Character.toString(digit).repeat(32), Severity.LOW, file, "Wrong");
  }

  private static ReviewerResult said(String name, String answer) {
    return ReviewerResult.of(name, answer);
  }

  private ReviewReport report(ReviewerResult... results) {
    return aggregator.build().aggregate(List.of(results));
  }
}
