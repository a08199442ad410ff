package dev.muster.review;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Severity;
import dev.muster.review.finding.domain.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each answer in {@code answers.txt}, saved and from a scripted reviewer. */
class AwkwardAnswersTest extends PanelFixture {
  @BeforeEach
  void needNoCheckout() {
    panel.close();
    panel = ReviewPanel.builder().scheduler(time).executor(time).noCheckouts().build();
  }

  static Stream<String> approve() throws IOException {
    return labelled("approve");
  }

  static Stream<String> changes() throws IOException {
    return labelled("changes");
  }

  static Stream<String> objects() throws IOException {
    return labelled("objects");
  }

  static Stream<String> unclear() throws IOException {
    return labelled("unclear");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("approve")
  void ordinaryWordsCostNoTurn(String answer) {
    isReadAtOnce(answer, Verdict.APPROVE);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("changes")
  void aSevereFindingInACommonFormIsRead(String answer) {
    isReadAtOnce(answer, Verdict.CHANGES_REQUESTED);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("objects")
  void anObjectionIsAskedAboutAndCannotBeTakenBack(String answer) {
    isAskedAbout(answer, Verdict.INCOMPLETE);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("unclear")
  void otherWordsAreAskedAboutAndMayBeClearedUp(String answer) {
    isAskedAbout(answer, Verdict.APPROVE);
  }

  @Test
  void markdownAndCodexGiveTheirPlacesAndTexts() throws IOException {
    List<Remark> read =
        changes().flatMap(answer -> ReviewerResult.of("ann", answer).remarks().stream()).toList();
    Location line = new Location("src/requests/utils.py", 855, 855);
    String problem = "`startswith` lets localhost.evil.com bypass the proxy.";

    assertThat(read)
        .contains(
            Remark.of(Severity.HIGH, line, problem + " Use `==`."),
            Remark.of(Severity.HIGH, line, "Compare hosts exactly. " + problem),
            Remark.of(
                Severity.CRITICAL,
                new Location("/home/u/p/src/app.py", 6, 7),
                "Bind the name. The name is joined to the query."),
            new Remark(
                Severity.HIGH,
                new Location("src/app.py", 6, 6),
                "SQL built from input. The name is appended.",
                "Bind it: cursor.execute(QUERY, [name])",
                "",
                0,
                ""))
        .anyMatch(remark -> remark.evidence().equals("impact: any row can be read"))
        .anyMatch(
            remark ->
                remark.severity() == Severity.MEDIUM
                    && remark.location().line() == 859
                    && remark.fix().equals("return True on a suffix match."));
  }

  private void isReadAtOnce(String answer, Verdict verdict) {
    assertThat(saved(answer).reviewers().get(0).unread()).as(answer).isEmpty();
    assertThat(saved(answer).verdict()).as(answer).isEqualTo(verdict);
    ScriptedAgent agent = reviewer("ann", Script.says(answer));
    assertThat(review(SampleDiffs.APP).verdict()).as(answer).isEqualTo(verdict);
    assertThat(agent.requests()).hasSize(1);
  }

  /** Four reviews, in which it repeats itself, fails, says that all is well, and gives a row. */
  private void isAskedAbout(String answer, Verdict afterAllClear) {
    List<String> words = saved(answer).reviewers().get(0).unread();
    assertThat(words).as(answer).isNotEmpty();
    assertThat(saved(answer).verdict()).as(answer).isEqualTo(Verdict.INCOMPLETE);
    Script first = Script.says(answer);
    Script fails = Script.empty().fail("no credit");
    ScriptedAgent agent =
        reviewer("ann", first, first, first, fails, first, CLEAN, first, Script.says(HIGH));

    for (Verdict verdict : List.of(Verdict.INCOMPLETE, Verdict.INCOMPLETE, afterAllClear)) {
      ReviewReport report = review(SampleDiffs.APP);
      assertThat(report.verdict()).as(answer).isEqualTo(verdict);
      assertThat(report.reviewers().get(0).unread()).as(answer).containsAll(words);
    }
    assertThat(review(SampleDiffs.APP).verdict()).as(answer).isEqualTo(Verdict.CHANGES_REQUESTED);
    assertThat(agent.requests()).hasSize(8);
  }

  private static ReviewReport saved(String answer) {
    return ReviewAggregator.builder().build().aggregate(List.of(ReviewerResult.of("ann", answer)));
  }

  private static Stream<String> labelled(String label) throws IOException {
    try (InputStream in = AwkwardAnswersTest.class.getResourceAsStream("/answers.txt")) {
      return Stream.of(new String(in.readAllBytes(), UTF_8).split("(?m)^=== "))
          .filter(entry -> entry.startsWith(label))
          .map(entry -> entry.substring(label.length()).strip());
    }
  }
}
