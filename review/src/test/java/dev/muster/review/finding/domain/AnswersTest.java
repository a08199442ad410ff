package dev.muster.review.finding.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnswersTest {
  private static final boolean SWEEP = Boolean.getBoolean("muster.sweep");
  private static final String ROW = "HIGH|src/app.py:6|SQL is built from input|Bind it|security";
  private static final Remark REMARK =
      new Remark(
          Severity.HIGH,
          new Location("src/app.py", 6, 6),
          "SQL is built from input",
          "Bind it",
          "security",
          0,
          "");
  private static final String OBJECT =
      "{\"severity\": \"high\", \"file\": \"src/app.py\", \"line\": 6, \"problem\": \"SQL is built from input\", \"fix\": \"Bind it\", \"category\": \"security\"}";

  private static ReviewerResult read(String answer) {
    return ReviewerResult.of("ann", answer);
  }

  static Stream<String> sameAnswer() {
    return Stream.of(
        ROW,
        "\uFEFF" + ROW + "\r\n",
        "1. " + ROW,
        "Here it is: " + ROW,
        "A draft\nNO_FINDINGS\n</think>" + ROW,
        "## High\n"
            + ROW
            + "\n| Severity | Count |\n| CRITICAL | 0 |\nCRITICAL: none that I could see",
        "{\"review\": {\"issues\": [" + OBJECT + "]}}",
        "{\"error\": null, \"status\": \"ok\", \"findings\": [" + OBJECT + "]}",
        OBJECT.replace("}", ", \"findings\": []}"),
        OBJECT.replace("severity", "priority"),
        "\033[1;32m" + ROW + "\033[0m",
        ROW.replace("HIGH", "ＨＩＧＨ"),
        "[" + OBJECT.replace("6", "6.0, \"confidence\": NaN") + "]",
        "    - " + ROW,
        "> 12) `" + ROW + "`",
        "Here is what I found:\n```text\n" + ROW + "\n```\nThat is all.",
        "# Review of the change\n\nSEVERITY|FILE:LINE|PROBLEM|FIX|CATEGORY\n\n" + ROW,
        ROW.replace("HIGH", "high"),
        ROW.replace("|", "\u00a0| "),
        ROW + "|||somebody else",
        "| Severity | File:Line | Problem | Fix | Category |\n|---|:-:|---|---|---|\n| **HIGH** | `src/app.py:6` | SQL is built from input | Bind it | security |",
        "| # | Severity | Location | Problem | Fix | Category |\n| 1 | HIGH | src/app.py#L6 | SQL is built from input | Bind it | security |",
        "|Problem|Category|File|Line|Severity|Fix|\n|SQL is built from input|security|src/app.py|6|High|Bind it|",
        "<think>\nLOW|a:1|a draft|x|y\n</think>" + ROW,
        ROW.replace(":6", ":6:14"),
        "[" + OBJECT + "]",
        "My findings: [" + OBJECT + ",] as asked.",
        "A title\n```json\n[\n  "
            + OBJECT.replace(", ", ",\r\n    ").replace("6", "\"6\"")
            + "\n]\n```",
        "{\"findings\": [" + OBJECT.replace("problem", "Problem") + "]}",
        (ROW + "\n").repeat(200));
  }

  @ParameterizedTest
  @MethodSource("sameAnswer")
  void isReadHoweverItIsDressed(String answer) {
    assertThat(read(answer).remarks()).containsExactly(REMARK);
    assertThat(read(answer).unread()).isEmpty();
  }

  @Test
  void readsTheOptionalFieldsAndRanges() {
    assertThat(read("LOW|C:\\x\\a.py:9-7|p|f|style|15|if (a || b)|zed").remarks())
        .containsExactly(
            new Remark(
                Severity.LOW,
                new Location("C:\\x\\a.py", 7, 9),
                "p",
                "f",
                "style",
                15,
                "if (a || b)"));
  }

  @Test
  void jsonNeedsOnlyTheProblemAndKeepsItUnchanged() {
    assertThat(read("[{\"problem\": \" a\\n\\u00e9 | \\\"b\\\" \", \"line\": null}]").remarks())
        .containsExactly(Remark.of(Severity.MEDIUM, Location.NONE, " a\né | \"b\" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "if (a || b) is wrong|use &&|logic; if (a || b) is wrong; use &&; logic",
        "a||b is wrong|use c || d|logic|5|seen|ann; a||b is wrong; use c || d; logic",
        "a \\| b is wrong|fix|logic; a | b is wrong; fix; logic",
        "x | y is no check|fix it|logic; x | y is no check; fix it; logic",
        "a || b is wrong||logic; a || b is wrong; ''; logic",
        "wrong||logic|5|seen|ann; wrong; ''; logic",
        "wrong|fix|; wrong; fix; ''",
        "wrong||; wrong; ''; ''"
      })
  void pipesInTextAreText(String rest, String problem, String fix, String category) {
    assertThat(read("HIGH|a.py:1|" + rest).remarks())
        .extracting(Remark::problem, Remark::fix, Remark::category)
        .containsExactly(tuple(problem, fix, category));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HIGH|a.py:3|cut off here",
        "HIGH|oops",
        "URGENT|a.py:3|p|f|c",
        "HIGH|a.py:3| |f|c",
        "URGENT,a.py:3,p,f,c",
        "[{\"severity\": \"HIGH\"}]"
      })
  void aBrokenRowIsReportedBesideTheGoodOnes(String broken) {
    ReviewerResult result = read(ROW + "\n" + broken + "\nLOW|b.py:1|Typo|Mend it|docs");

    assertThat(result.status()).isEqualTo(ReviewerStatus.OK);
    assertThat(result.remarks()).hasSize(2);
    assertThat(result.unread()).singleElement().satisfies(row -> assertThat(broken).contains(row));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NO_FINDINGS",
        "I read it all.\n\n**NO_FINDINGS**\r\n",
        "no_findings",
        "# A title\n```json\n[]\n```",
        "[]\nAll is well.",
        "[]",
        "```json\n[ ]\n```",
        "{\"findings\": []}"
      })
  void aCleanReviewSaysSo(String answer) {
    assertThat(read(answer).status()).isEqualTo(ReviewerStatus.OK);
    assertThat(read(answer).remarks()).isEmpty();
  }

  static Stream<Arguments> noAnswer() {
    return Stream.of(
        Arguments.of(" \n", "blank"),
        Arguments.of("<think>\nNO_FINDINGS\n</think>", "only reasoning"),
        Arguments.of("<thinking>\n" + ROW, "only reasoning"),
        Arguments.of(
            "It always returns\n```\n[]\n```\nwhich loses all rows.", "does not say NO_FINDINGS"),
        Arguments.of("Looks good to me!", "does not say NO_FINDINGS"),
        Arguments.of("Right. <think>\nNO_FINDINGS\n", "only reasoning"),
        Arguments.of("NO_FINDINGS\n<think>But wait", "cut off in its reasoning"),
        Arguments.of("NO_FINDINGS\nor is it\n</think>\n", "does not say NO_FINDINGS"),
        Arguments.of("The file says\n> NO_FINDINGS\nI will look.", "does not say NO_FINDINGS"),
        Arguments.of("REVIEW_INCOMPLETE no access\nNO_FINDINGS", "incomplete: no access"),
        Arguments.of("Review incomplete \u2014 no time\n" + ROW, "incomplete: no time"),
        Arguments.of(ROW + "\nSorry. REVIEW_INCOMPLETE: no time", "incomplete: no time"),
        Arguments.of("{\"error\": \"rate limit\", \"findings\": []}", "incomplete review"),
        Arguments.of("{\"status\": \"aborted\", \"findings\": []}", "incomplete review"),
        Arguments.of("I cannot say NO_FINDINGS yet, as x = []", "does not say NO_FINDINGS"),
        Arguments.of("SEVERITY|FILE:LINE|PROBLEM|FIX|CATEGORY", "does not say NO_FINDINGS"),
        Arguments.of(ReviewerResult.answerFormat(), "does not say NO_FINDINGS"),
        Arguments.of("NO_FINDINGS\nCRITICAL|a.py:1|half a ro", "none of its rows"),
        Arguments.of("[" + OBJECT + ",\n{\"problem\": \"hal", "cut off"),
        Arguments.of("```\n[" + OBJECT + ",\n```", "malformed"),
        Arguments.of("[{\"problem\":" + "[".repeat(100_000), "malformed"),
        Arguments.of(ROW + "\nREVIEW_INCOMPLETE: out of time", "incomplete: out of time"),
        Arguments.of("NO_FINDINGS" + " ".repeat(ReviewerResult.MAX_ANSWER), "limit of 4 MB"),
        Arguments.of(
            IntStream.range(0, 5001)
                .mapToObj(n -> "LOW|a:" + n + "|p|f|c\n")
                .collect(Collectors.joining()),
            "limit of 5000"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("noAnswer")
  void silenceIsNotApproval(String answer, String reason) {
    ReviewerResult result = read(answer);

    assertThat(result.status()).isEqualTo(ReviewerStatus.FAILED);
    assertThat(result.reason()).contains(reason);
    assertThat(result.remarks()).isEmpty();
    assertThat(result.answers()).containsExactly(new ReviewerResult.Answer(answer, false));
  }

  @ParameterizedTest
  @EnumSource(value = TurnOutcome.class, names = "COMPLETED", mode = EnumSource.Mode.EXCLUDE)
  void aTurnThatDidNotCompleteIsNeverOk(TurnOutcome outcome) {
    ReviewerResult result = ReviewerResult.of("ann", TurnResult.of("t", outcome, "why", ROW));

    boolean failed = outcome == TurnOutcome.FAILED || outcome == TurnOutcome.REFUSED;
    assertThat(result.status()).isEqualTo(failed ? ReviewerStatus.FAILED : ReviewerStatus.ABORTED);
    assertThat(result.reason()).isEqualTo("why");
    assertThat(result.remarks()).isEmpty();
  }

  /** Work that grew with the square of these would outlast the test's time limit. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "|",
        "[",
        " ",
        "[ ",
        "{\"a\":1 ",
        "<think></think>",
        "HIGH|a|",
        "LOW|a:1|p|f|c ",
        "{\"a\":1}",
        "</think>",
        "HIGH: ",
        "a.",
        "`",
        "1",
        "\n",
        "[\n",
        "a,",
        "{\"a\":\n"
      })
  @Tag("heavy")
  void aLongRunOfAnythingIsRead(String unit) {
    int length = SWEEP ? 1_000_000 : 250_000;
    assertThat(read(unit.repeat(length / unit.length())).answers()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"> ", "- ", "- a\n", "[P1] a.py:1 x\n", "# Low\n", "no a/"})
  @Tag("heavy")
  void aLongRunOfMarkdownIsReadAndNeverApproves(String unit) {
    int length = SWEEP ? 150_000 : 15_000;
    assertThat(
            besideALowRow(
                    unit.repeat(length / unit.length()) + "\n\nb.py:3 runs eval", Severity.HIGH)
                .verdict())
        .isNotEqualTo(Verdict.APPROVE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "\\n", "\u2028"})
  void rowsThatLostTheirLineBreakAreTwo(String between) {
    assertThat(read("LOW|b.py:1|Typo|Mend it|docs" + between + ROW).remarks())
        .hasSize(2)
        .endsWith(REMARK);
  }

  @Test
  void aSecondValueOnALineAndARowWithAHeadersWordsAreRead() {
    assertThat(read("[{\"problem\": \"Typo\"}] [" + OBJECT + "]").remarks())
        .hasSize(2)
        .endsWith(REMARK);
    assertThat(read("HIGH|a.py:1|severity|problem|style").remarks()).hasSize(1);
  }

  private static ReviewReport besideALowRow(String rest, Severity gate) {
    return ReviewAggregator.builder()
        .failOn(gate)
        .earlier(List.of(new Finding.Known("f".repeat(32), Severity.HIGH, "a.py", "Input is run")))
        .build()
        .aggregate(
            List.of(read("LOW|b.py:1|Typo|Mend it|docs\n" + rest), ReviewerResult.of("ben", "[]")));
  }

  static Stream<String> mayBeGrave() {
    return Stream.of(
        "CRITICAL|a.py:3|runs eval on",
        "HIGH (security)|a.py:3|p|f|c",
        "| 2 | **HIGH** | a.py |",
        "HIGH",
        "CRITIC",
        "P9|a.py:3|no warning|f|c",
        "URGENT|a.py|p|f|c",
        "CRITICAL: the input is run",
        "- Severity: high",
        "I ran cat a | grep b | sort | uniq | wc",
        "Note: <think> is a tag.",
        "[{\"severity\": \"severe\", \"problem\": \"x\"}]",
        "[{\"description\": \"x\"}]",
        "LOW|oops\n".repeat(100) + "CRITICAL|oops");
  }

  @ParameterizedTest
  @MethodSource("mayBeGrave")
  void anUnreadRowThatMayTripTheGatePreventsApproval(String rest) {
    ReviewReport report = besideALowRow(rest, Severity.HIGH);

    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.reason()).startsWith("unread words from ann");
    assertThat(report.okCount()).isEqualTo(2);
    assertThat(report.fixed()).isEmpty();
    assertThat(besideALowRow(rest, Severity.LOW).verdict()).isEqualTo(Verdict.CHANGES_REQUESTED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"MEDIUM|a.py:3|a high count", "[{\"severity\": \"low\"}]"})
  void oneThatCannotIsOnlyANotice(String rest) {
    ReviewReport report = besideALowRow(rest, Severity.HIGH);

    assertThat(report.verdict()).isEqualTo(Verdict.APPROVE);
    assertThat(report.notices()).containsExactly("1 passage from ann did not count as a finding");
  }
}
