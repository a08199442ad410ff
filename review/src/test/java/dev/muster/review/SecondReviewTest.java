package dev.muster.review;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which findings a later review knows again, and which of them a dismissal covers. */
class SecondReviewTest {
  private static final String QUERY = "run(SQL + name)";
  private static final String INJECTION =
      "|The name is concatenated into the SQL query, which allows injection|Bind it as a parameter|security";
  private static final String REWORDED =
      "|SQL injection: the query is built by concatenating `name`|Pass name as a bound parameter|security";

  @TempDir Path folder;
  private final List<String> code =
      new ArrayList<>(IntStream.rangeClosed(1, 400).mapToObj(n -> "step" + n + "()").toList());
  private List<Finding.Known> known = List.of();
  private boolean withDiff = true;

  SecondReviewTest() {
    code.set(9, QUERY);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFindingThatIsWordedAlikeFarAwayIsNew(boolean diff) throws IOException {
    withDiff = diff;
    remember("LOW|a.py:5|Missing null check on options|Check it|bug");
    ReviewReport report =
        review("HIGH|a.py:390|Missing authorization check on delete|Check it|bug");

    assertThat(marks(report)).containsExactly("new");
    assertThat(report.findings().get(0).fingerprint()).isNotEqualTo(known.get(0).fingerprint());
    assertThat(report.fixed()).isEqualTo(known);
  }

  @ParameterizedTest
  @CsvSource({"true, 0", "true, 300", "false, 0", "false, 40"})
  void aFindingIsFollowedThroughShiftedLinesAndRewording(boolean diff, int by) throws IOException {
    withDiff = diff;
    remember("HIGH|a.py:10" + INJECTION);
    shift(by);
    ReviewReport report = review("HIGH|a.py:" + (10 + by) + REWORDED);

    assertThat(marks(report)).containsExactly("standing, dismissed");
    assertThat(report.findings().get(0).fingerprint()).isEqualTo(known.get(0).fingerprint());
    assertThat(report.verdict()).isEqualTo(Verdict.APPROVE);
    assertThat(report.reason()).endsWith("(1 dismissed)");
  }

  @Test
  void aReportWithNoContextsIsFollowedByItsFingerprints() throws IOException {
    String json = ReportFormat.JSON.write(review("HIGH|a.py:10" + INJECTION));
    known = ReviewFiles.dismissed(save(json.replaceAll("\"context\":\"\\w+\",", "")));
    assertThat(known.get(0).details().orElseThrow().context()).isEmpty();
    shift(300);
    assertThat(marks(review("HIGH|a.py:310" + REWORDED))).containsExactly("standing, dismissed");
    assertThat(marks(review("HIGH|a.py:10" + INJECTION))).containsExactly("new");
  }

  @Test
  void soIsAFindingThatAHostKeptWithNoDetails() {
    Finding.Known whole = review("HIGH|a.py:10" + INJECTION).findings().get(0).known();
    known =
        List.of(
            new Finding.Known(
                whole.fingerprint(), whole.severity(), whole.file(), whole.problem()));
    shift(300);
    assertThat(marks(review("HIGH|a.py:310" + REWORDED))).containsExactly("standing, dismissed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "Port 80 is open to the whole internet; 11; Port 22 is open to the whole internet",
        "Port 80 is open to the whole internet; 10; Port 22 is open to the whole internet",
        "Hard-coded credential in source; 11; Hard-coded credential in source",
        "The user's email is written to the log; 10; The user's password is written to the log",
        "The invoice's existence is not checked; 10; The invoice's owner is not checked",
        "The request to the payment API has no timeout; 10; The request to the payment API has no"
            + " timeout and disables TLS verification, so card numbers can be intercepted"
      })
  void aDismissalDoesNotHideAnotherProblemWithTheSameFix(String then, int line, String now)
      throws IOException {
    String fix = "|Remove it from the shared configuration|security";
    remember("HIGH|a.py:10|" + then + fix);
    assertThat(review("HIGH|a.py:10|" + then + fix).openFindings()).isEmpty();
    assertThat(review("HIGH|a.py:" + line + "|" + now + fix).openFindings()).hasSize(1);
  }

  @Test
  void aMoreSevereReportCounts() throws IOException {
    remember("HIGH|a.py:10" + INJECTION);
    assertThat(marks(review("MEDIUM|a.py:10" + INJECTION))).containsExactly("standing, dismissed");
    assertThat(marks(review("CRITICAL|a.py:10" + INJECTION))).containsExactly("standing");
    assertThat(marks(review("HIGH|a.py:10" + INJECTION, "CRITICAL|a.py:10" + REWORDED)))
        .containsExactly("standing");
  }

  @Test
  void aFindingWhoseLineWasEditedStandsAndCountsAgain() throws IOException {
    remember("HIGH|a.py:10" + INJECTION);
    code.set(9, "run(SQL + request.name)");
    assertThat(marks(review("HIGH|a.py:10" + INJECTION))).containsExactly("standing");
  }

  @Test
  void theSameWordsOnTheSameCodeElsewhereAreAnotherFinding() throws IOException {
    code.set(49, QUERY);
    remember("HIGH|a.py:50" + INJECTION);
    shift(40);

    ReviewReport other = review("HIGH|a.py:50" + INJECTION);
    assertThat(marks(other)).containsExactly("new");
    assertThat(other.findings().get(0).fingerprint()).isNotEqualTo(known.get(0).fingerprint());

    ReviewReport both = review("HIGH|a.py:50" + INJECTION + "\nHIGH|a.py:90" + INJECTION);
    assertThat(both.findings())
        .extracting(finding -> finding.location().line(), Finding::standing, Finding::dismissed)
        .containsExactly(tuple(50, false, false), tuple(90, true, true));
    assertThat(both.findings()).extracting(Finding::fingerprint).doesNotHaveDuplicates();

    code.set(89, "safe()");
    assertThat(review("HIGH|a.py:50" + INJECTION).openFindings()).hasSize(1);
  }

  @Test
  void withNoCodeToGoByOneDismissalCoversOneFindingNearby() throws IOException {
    withDiff = false;
    remember("HIGH|a.py:10" + INJECTION);
    assertThat(review("HIGH|a.py:12" + INJECTION + "\nHIGH|a.py:30" + INJECTION).openFindings())
        .extracting(finding -> finding.location().line())
        .containsExactly(30);
    assertThat(review("HIGH|a.py:390" + INJECTION).openFindings()).hasSize(1);
    assertThat(review("HIGH|b.py:10" + INJECTION).openFindings()).hasSize(1);
  }

  @Test
  void aSourceThatSaysSomethingElseKeepsAMergedFindingOpen() throws IOException {
    String apostrophe = "HIGH|a.py:10|An apostrophe is a syntax error|Bind it as a parameter|bug";
    remember("HIGH|a.py:10" + INJECTION);
    assertThat(marks(review("HIGH|a.py:10" + INJECTION, apostrophe))).containsExactly("standing");

    remember("HIGH|a.py:10" + INJECTION, apostrophe);
    assertThat(marks(review(apostrophe))).containsExactly("standing, dismissed");
  }

  @Test
  void anUncheckedFindingKeepsItsPlaceAndIsNotAmongTheDismissed() throws IOException {
    remember("HIGH|a.py:10" + INJECTION);
    Path silent = save(ReportFormat.JSON.write(review("")));
    assertThat(ReviewFiles.earlier(silent)).isEqualTo(known);
    assertThat(ReviewFiles.dismissed(silent)).isEmpty();
  }

  /** Others store contexts, so this value must never change. */
  @Test
  void theRecipeForContextsIsFixed() {
    assertThat(review("HIGH|a.py:10" + INJECTION).findings().get(0).context())
        .isEqualTo("c1e3b27868b997090be49c39c25b7a4f5ed14f033");
  }

  @ParameterizedTest
  @EnumSource
  void everyFormatKeepsADismissedFindingAndMarksIt(ReportFormat format) throws IOException {
    assertThat(format.write(dismissed()))
        .contains("allows injection")
        .containsPattern("Dismissed: |DISMISSED\\||\"dismissed\":true");
  }

  @Test
  void noReaderOfAFormatBlocksOnIt() throws IOException {
    ReviewReport report = dismissed();
    JsonNode result = json(ReportFormat.SARIF, report).at("/runs/0/results/0");
    assertThat(result.at("/suppressions/0/kind").asText()).isEqualTo("external");
    assertThat(result.at("/level").asText()).isEqualTo("note");
    assertThat(json(ReportFormat.RDJSON, report).findValuesAsText("severity"))
        .containsExactly("INFO");
    assertThat(json(ReportFormat.GITLAB, report).findValuesAsText("severity"))
        .containsExactly("info");
    assertThat(json(ReportFormat.GITHUB, report).required("comments")).isEmpty();

    known = List.of();
    ReviewReport readBack = review(ReportFormat.ROWS.write(report));
    assertThat(readBack.findings()).isEmpty();
    assertThat(readBack.verdict()).isEqualTo(Verdict.APPROVE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"version\":1}",
        "{\"version\":1,\"findings\":[\"466aa889c87488f09c8c2f2688d2b209\"]}",
        "{\"version\":1,\"findings\":[{\"severity\":\"LOW\",\"line\":-1}]}",
        "{\"version\":1,\"findings\":[{\"severity\":\"LOW\",\"line\":1,\"context\":\"?\"}]}"
      })
  void whatIsNoReportDismissesNothing(String text) throws IOException {
    Path file = save(text);
    assertThatThrownBy(() -> ReviewFiles.dismissed(file))
        .hasMessageContainingAll(file.toString(), "is not the JSON of a review");
  }

  private ReviewReport dismissed() throws IOException {
    remember("CRITICAL|a.py:10" + INJECTION);
    return review("CRITICAL|a.py:10" + INJECTION);
  }

  private static JsonNode json(ReportFormat format, ReviewReport report) throws IOException {
    return new ObjectMapper().readTree(format.write(report));
  }

  private void shift(int lines) {
    code.addAll(0, IntStream.range(0, lines).mapToObj(n -> "import m" + n).toList());
  }

  /** From now on, these answers' findings are both the earlier ones and the dismissed. */
  private void remember(String... answers) throws IOException {
    known = List.of();
    known = ReviewFiles.dismissed(save(ReportFormat.JSON.write(review(answers))));
  }

  private Path save(String json) throws IOException {
    return Files.writeString(folder.resolve("review.json"), json);
  }

  private ReviewReport review(String... answers) {
    ReviewAggregator.Builder aggregator =
        ReviewAggregator.builder().earlier(known).dismissed(known);
    if (withDiff) {
      aggregator.diff(
          Diff.parse(
              "--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,%d @@\n".formatted(code.size())
                  + code.stream().map(line -> "+" + line + "\n").collect(joining())));
    }
    return aggregator
        .build()
        .aggregate(
            IntStream.range(0, answers.length)
                .mapToObj(n -> ReviewerResult.of("reviewer" + n, answers[n]))
                .toList());
  }

  private static List<String> marks(ReviewReport report) {
    return report.findings().stream()
        .map(
            finding ->
                (finding.standing() ? "standing" : "new")
                    + (finding.dismissed() ? ", dismissed" : ""))
        .toList();
  }
}
