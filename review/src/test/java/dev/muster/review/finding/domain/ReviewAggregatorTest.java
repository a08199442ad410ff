package dev.muster.review.finding.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.review.SampleDiffs;
import dev.muster.review.change.domain.Diff;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReviewAggregatorTest {
  private static final String INJECTION =
      "The name is concatenated into the SQL query, which allows injection";
  private static final String REWORDED =
      "SQL injection: `name` is concatenated into QUERY unescaped";

  private static ReviewerResult said(String name, String... rows) {
    return ReviewerResult.of(
        name,
        rows.length == 0
            ? "NO_FINDINGS"
            : Stream.of(rows).map(row -> row + "|a fix|bug\n").collect(Collectors.joining()));
  }

  private static ReviewAggregator.Builder onApp() {
    return ReviewAggregator.builder().diff(Diff.parse(SampleDiffs.APP));
  }

  private static List<Finding> findings(ReviewerResult... results) {
    return onApp().build().aggregate(List.of(results)).findings();
  }

  @Test
  void mergesWordingsKeepsEverySourceAndTakesTheHighestSeverity() {
    List<Finding> findings =
        findings(
            said("ann", "MEDIUM|src/app.py:6|" + INJECTION),
            said("ben", "CRITICAL|src/app.py:7|" + REWORDED),
            said("cy", "LOW||" + INJECTION));

    assertThat(findings)
        .extracting(Finding::severity, Finding::votes, Finding::problem)
        .containsExactly(tuple(Severity.CRITICAL, 3, REWORDED));
    assertThat(findings.get(0).sources())
        .extracting(source -> source.reviewer() + " " + source.remark().problem())
        .containsExactly("ben " + REWORDED, "ann " + INJECTION, "cy " + INJECTION);
  }

  @Test
  void ranksBySeverityAndThenVotesAndDropsNothing() {
    List<Finding> findings =
        findings(
            said(
                "ann",
                "LOW|src/app.py:3|Docstring missing",
                "LOW|src/app.py:15|Count is off by one",
                "HIGH|src/app.py:8|Row may be None"),
            said("ben", "LOW|src/app.py:15|Count is off by one"));

    assertThat(findings).extracting(finding -> finding.location().line()).containsExactly(8, 15, 3);
  }

  @Test
  void aReviewerHasOneVoteWhateverItSignsOrRepeats() {
    String rows =
        IntStream.range(0, 200)
            .mapToObj(
                n ->
                    "HIGH|./src/app.py:6|"
                        + INJECTION
                        + "|fix "
                        + n
                        + "|bug|5|seen|name"
                        + n
                        + "\n")
            .collect(Collectors.joining());

    assertThat(findings(ReviewerResult.of("ann", rows)))
        .singleElement()
        .satisfies(
            finding ->
                assertThat(finding.sources())
                    .extracting(Finding.Source::reviewer)
                    .containsExactly("ann"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "a.py:6|" + INJECTION + "; a.py:7|The cursor is never closed after the query",
        "a.py:6|User may be null; a.py:6|User is logged",
        "a.py:6|Missing null check; b.py:6|Missing null check",
        "a.py:6|Missing null check; a.py:300|Missing null check"
      })
  void differentProblemsStayApart(String first, String second) {
    assertThat(
            ReviewAggregator.builder()
                .build()
                .aggregate(List.of(said("ann", "HIGH|" + first), said("ben", "HIGH|" + second)))
                .findings())
        .hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "src/app.py:6, src/app.py:6, true",
    "./src/app.py:6, src/app.py:6, true",
    "b/src/app.py:6, src/app.py:6, true",
    ".\\src\\app.py:6, src/app.py:6, true",
    "/home/ann/project/src/app.py:6, src/app.py:6, true",
    "App.py:6, src/app.py:6, true",
    "src/app.py:1-5, src/app.py:3-5, true",
    "src/app.py:8-16, src/app.py:13-16, true",
    "src/app.py:290, src/app.py:290, false",
    "src/app.py:11, src/app.py:11, false",
    "src/app.py, src/app.py, false",
    "lib/src/app.py:6, lib/src/app.py:6, false",
    "b/ghost.py:6, ghost.py:6, false"
  })
  void checksEachLocationAgainstTheDiff(String said, String location, boolean anchored) {
    assertThat(findings(said("ann", "HIGH|" + said + "|Wrong")))
        .extracting(finding -> finding.location().toString(), Finding::anchored)
        .containsExactly(tuple(location, anchored));
  }

  @Test
  void aMiscountedLineIsAnchoredByAnotherReviewer() {
    assertThat(
            findings(
                said("ann", "HIGH|src/app.py:290|" + INJECTION),
                said("ben", "LOW|src/app.py:6|" + REWORDED)))
        .extracting(Finding::location, Finding::votes)
        .containsExactly(tuple(new Location("src/app.py", 6, 6), 2));
  }

  @Test
  void theVerdictLooksAtTheGateThenAtTheQuorumThenAtCoverage() {
    ReviewerResult failed = ReviewerResult.of("zed", "");
    ReviewerResult medium = said("ann", "MEDIUM|src/app.py:6|Wrong");
    ReviewerResult blind =
        ReviewerResult.builder("ben", ReviewerStatus.OK)
            .remarks(medium.remarks())
            .coverage(new ReviewerResult.Coverage(List.of("src/app.py"), List.of()))
            .build();

    assertThat(onApp().build().aggregate(List.of(medium, failed)))
        .extracting(ReviewReport::verdict, ReviewReport::partial, ReviewReport::okCount)
        .containsExactly(Verdict.INCOMPLETE, true, 1);
    assertThat(onApp().quorum(1).build().aggregate(List.of(medium, failed)))
        .extracting(ReviewReport::verdict, ReviewReport::partial, ReviewReport::okCount)
        .containsExactly(Verdict.APPROVE, true, 1);
    assertThat(onApp().build().aggregate(List.of(failed)))
        .extracting(ReviewReport::verdict, ReviewReport::partial)
        .containsExactly(Verdict.INCOMPLETE, false);
    assertThat(onApp().failOn(Severity.MEDIUM).build().aggregate(List.of(blind)).verdict())
        .isEqualTo(Verdict.CHANGES_REQUESTED);
    assertThat(
            onApp()
                .failOn(Severity.MEDIUM)
                .quorum(2)
                .build()
                .aggregate(List.of(medium, failed))
                .verdict())
        .isEqualTo(Verdict.CHANGES_REQUESTED);
    assertThat(onApp().build().aggregate(List.of(blind)))
        .extracting(ReviewReport::verdict, ReviewReport::unreviewed)
        .containsExactly(Verdict.INCOMPLETE, List.of("src/app.py"));
    assertThat(onApp().excluded(List.of("src/app.py")).build().aggregate(List.of(blind)))
        .extracting(ReviewReport::verdict, ReviewReport::unreviewed)
        .containsExactly(Verdict.INCOMPLETE, List.of());
  }

  @Test
  void fingerprintsSurviveShiftedLinesAndTellTwinsApart() {
    Diff shifted = Diff.parse(SampleDiffs.APP.replace("+3,7", "+43,7").replace("+13,4", "+53,4"));
    List<Finding> before =
        findings(
            said(
                "ann",
                "HIGH|src/app.py:6|Wrong on line 6",
                "HIGH|src/app.py:6|Slow",
                "LOW|x.py:1|Twin",
                "LOW|x.py:9|Twin"));
    List<Finding> after =
        ReviewAggregator.builder()
            .diff(shifted)
            .build()
            .aggregate(
                List.of(
                    said(
                        "ben",
                        "HIGH|src/app.py:46|Wrong on line 46",
                        "HIGH|src/app.py:46|Slow",
                        "LOW|x.py:11|Twin",
                        "LOW|x.py:19|Twin")))
            .findings();

    assertThat(after)
        .extracting(Finding::fingerprint)
        .doesNotHaveDuplicates()
        .isEqualTo(before.stream().map(Finding::fingerprint).toList());
  }

  /** Others store fingerprints, so this value must never change. */
  @Test
  void theRecipeForFingerprintsIsFixed() {
    assertThat(findings(said("ann", "HIGH|src/app.py:6|Wrong")).get(0).fingerprint())
        .isEqualTo("466aa889c87488f09c8c2f2688d2b209");
  }

  @Test
  void aSecondReviewTellsNewStandingAndFixed() {
    List<Finding.Known> earlier =
        findings(
                said(
                    "ann",
                    "HIGH|src/app.py:6|" + INJECTION,
                    "MEDIUM|src/app.py:8|Row may be None",
                    "LOW|src/app.py:15|Count is off by one"))
            .stream()
            .map(Finding::known)
            .toList();
    ReviewAggregator again = onApp().earlier(earlier).build();

    ReviewReport report =
        again.aggregate(
            List.of(
                said(
                    "ann",
                    "HIGH|src/app.py:6|" + REWORDED,
                    "MEDIUM|src/app.py:8|Row may be None",
                    "LOW|src/app.py:5|Logs personal data")));
    assertThat(report.findings()).extracting(Finding::standing).containsExactly(true, true, false);
    assertThat(report.findings().get(0).fingerprint()).isEqualTo(earlier.get(0).fingerprint());
    assertThat(report.fixed()).containsExactly(earlier.get(2));

    ReviewReport silent = again.aggregate(List.of(ReviewerResult.of("ann", "")));
    assertThat(silent.fixed()).isEmpty();
    assertThat(silent.unchecked()).isEqualTo(earlier);
  }

  private record Fixed(double threshold, Supplier<Scores> scores) implements Similarity {
    @Override
    public Scores among(List<String> texts) {
      return scores.get();
    }
  }

  @Test
  void aHostsSimilarityIsUsedAndItsFailureLosesNothing() {
    List<ReviewerResult> results =
        List.of(said("ann", "HIGH|a.py:6|Crashes"), said("ben", "HIGH|a.py:6|Throws"));
    Similarity down =
        new Fixed(
            0.8,
            () -> {
              throw new IllegalStateException("no model");
            });

    assertThat(
            onApp()
                .similarity(new Fixed(0.8, () -> (a, b) -> 0.9))
                .build()
                .aggregate(results)
                .findings())
        .hasSize(1);
    ReviewReport report = onApp().similarity(down).build().aggregate(results);
    assertThat(report.findings()).hasSize(2);
    assertThat(report.notices()).singleElement().asString().contains("no model");
  }
}
