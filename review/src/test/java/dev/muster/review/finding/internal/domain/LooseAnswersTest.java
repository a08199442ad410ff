package dev.muster.review.finding.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Severity;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The looser things that models write, field by field. */
class LooseAnswersTest {
  private static final String ROW = "LOW|a.py:1|Typo|Mend it|docs";

  @ParameterizedTest
  @CsvSource({"blocker,CRITICAL", "major,HIGH", "warning,MEDIUM", "nit,LOW"})
  void otherWordsForSeverityAreTaken(String word, Severity severity) {
    assertThat(only(word + "|a.py:1|p|f|c").severity()).isEqualTo(severity);
    assertThat(only("{\"level\": \"" + word + "\", \"problem\": \"p\"}").severity())
        .isEqualTo(severity);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "'path': 'a.py', 'start_line': 3, 'end_line': 5; a.py:3-5",
        "'file': 'a.py', 'lines': [3, 5];               a.py:3-5",
        "'file': 'a.py', 'line': {'start': 3, 'end': 5}; a.py:3-5",
        "'file': 'a.py:3', 'line': 'near the top';      a.py:3",
        "'file': 'a.py:3', 'line': 0;                   a.py:3",
        "'file': 'n/a', 'line': 3;                      ``"
      },
      quoteCharacter = '`')
  void aPlaceInJsonMayComeInPieces(String fields, String place) {
    String json = "[{'problem': ['two', 'words'], " + fields + "}]";
    assertThat(only(json.replace('\'', '"')).location()).hasToString(place);
    assertThat(only(json.replace('\'', '"')).problem()).isEqualTo("two words");
  }

  @Test
  void anUnknownEscapeStandsForItsCharacter() {
    assertThat(only("[{\"problem\": \"a\\.b \\\\ \\t\"}]").problem()).isEqualTo("a.b \\ \t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[{\"problem\": \"a\\", "[{\"problem\": \"a\"} ", "[{\"id\": 1"})
  void jsonThatEndsTooSoonIsCutOff(String answer) {
    assertThat(AnswerReader.read(answer).reason()).isEqualTo("its JSON is cut off");
  }

  @ParameterizedTest
  @ValueSource(strings = {"is_error", "skipped", "timedOut"})
  void aFlagBesideNoFindingsMaySayThatThereWasNoReview(String flag) {
    assertThat(AnswerReader.read("{\"findings\":[],\"" + flag + "\":true}").kind())
        .isEqualTo(ParsedAnswer.Kind.GAVE_UP);
  }

  @Test
  void brokenJsonThatIsOnlyQuotedCodeSpoilsNothing() {
    ParsedAnswer answer = AnswerReader.read("{\"port\": oops}\n" + ROW);
    assertThat(answer.remarks()).hasSize(1);
    assertThat(answer.kind()).isEqualTo(ParsedAnswer.Kind.READABLE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"findings\": [] /* but it drops the table */}",
        "{\"findings\": [{\"problem\": \"It drops the table\"}], \"findings\": []}"
      })
  void aCommentOrARepeatedKeyIsNotPassedOver(String answer) {
    assertThat(AnswerReader.read(answer).unread())
        .anyMatch(passage -> passage.text().contains("drops the table"));
  }

  @Test
  void jsonThatIsNoFindingIsQuotedAsItWasWritten() {
    String broken = "{severity: 'low', at: [1.50, {}]}";
    assertThat(AnswerReader.read("[{\"problem\": \"p\"}, " + broken + ", [ 7 ]]").unread())
        .extracting(UnreadPassage::text)
        .containsExactly(broken, "[ 7 ]");
  }

  @Test
  void aNumberKeepsItsDigits() {
    assertThat(only("{\"problem\": [\"It needs Python\", 3.10]}").problem())
        .isEqualTo("It needs Python 3.10");
  }

  @Test
  void jsonMayNestThirtyTwoDeep() {
    assertThat(AnswerReader.read(nested(30)).remarks()).hasSize(1);
    assertThat(AnswerReader.read(nested(31)).reason()).contains("malformed");
    String objects = "{\"findings\": ".repeat(33) + "[]" + "}".repeat(33);
    assertThat(AnswerReader.read(objects).reason()).contains("malformed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FILES_READ: a.py, `b c.py`",
        "**Files read:**\n\n- a.py\n- b c.py\n\nc.py",
        "FILES_READ\na.py\n1. b c.py\nThat is all.\nc.py"
      })
  void theFilesReadMayBeOnOneLineOrInAListThatEndsWithProseOrAGap(String list) {
    assertThat(AnswerReader.read(ROW + "\n" + list).filesRead().orElseThrow())
        .contains("a.py", "b c.py")
        .doesNotContain("c.py", "That is all.");
  }

  @Test
  void aTableWithItsOwnColumnsMayHaveEmptyCellsAndBeFollowedByUsualRows() {
    ParsedAnswer answer =
        AnswerReader.read("Problem|Fix|Severity|File\nOne||HIGH|a.py\na || b|x|LOW|b.py\n" + ROW);
    assertThat(answer.remarks())
        .extracting(Remark::problem)
        .containsExactly("One", "a || b", "Typo");
  }

  @Test
  void underTheUsualHeaderAPipeTooManyIsStillPartOfTheProblem() {
    assertThat(only("SEVERITY|FILE|PROBLEM|FIX|CATEGORY\nLOW|a.py:1|x | y|Mend it|docs").problem())
        .isEqualTo("x | y");
  }

  @Test
  void aRowKeepsItsFieldsWhenTheLastIsNoCategory() {
    assertThat(only("LOW|a.py:1|Typo|Mend it|See the guide.").fix()).isEqualTo("Mend it");
    assertThat(only("LOW|a.py:1|Typo|Mend it||").fix()).isEqualTo("Mend it");
    assertThat(only("| LOW | a.py:1 | Typo | Mend it | docs").category()).isEqualTo("docs");
    assertThat(only("LOW|a.py:1|Typo|Mend it|`docs`").category()).isEqualTo("docs");
    assertThat(only("`LOW`|a.py:1|Typo|Mend it|`docs`").category()).isEqualTo("docs");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LOW|a.py:1|a || b is wrong",
        "URGENT|a.py:1",
        "a|b|c|d|e",
        "[{\"problem\": \"p\"}, 7]"
      })
  void whatLooksLikeARowAndIsNoneIsReported(String line) {
    assertThat(AnswerReader.read(ROW + "\n" + line).unread()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"|", "HIGH\n\nThat is all.", "## High\nNothing here."})
  void linesThatSayNothingAreNotReported(String line) {
    assertThat(AnswerReader.read(ROW + "\n" + line).unread()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "'NO_FINDINGS\nWell done.', READABLE",
    "'+ NO_FINDINGS\nI will look.', PROSE",
    "'I looked.\n> NO_FINDINGS', READABLE",
    "'A draft\n</think>\nNO_FINDINGS', READABLE"
  })
  void aQuotedAllClearCountsOnlyAsTheLastLine(String answer, ParsedAnswer.Kind kind) {
    assertThat(AnswerReader.read(answer).kind()).isEqualTo(kind);
  }

  @Test
  void rowsBeforeReasoningThatIsCutOffAreKeptAsUnread() {
    assertThat(ReviewerResult.of("ann", ROW + "\n<think>But").unread())
        .containsExactly("LOW|a.py:1|Typo");
  }

  @Test
  void anAnswerMayBeJustAtItsLimits() {
    String rows =
        IntStream.range(0, ReviewerResult.MAX_REMARKS)
            .mapToObj(n -> "{\"problem\": \"" + n + "\"},")
            .collect(Collectors.joining("", "[", "]"));
    assertThat(AnswerReader.read(rows).remarks()).hasSize(ReviewerResult.MAX_REMARKS);
    assertThat(AnswerReader.read("LOW|oops\n".repeat(101)).unread()).hasSize(100);
  }

  @Test
  void aDraftsWordsStandUnlessAFindingAsSevereIsInTheirPlace() {
    ParsedAnswer draft = AnswerReader.read("HIGH|a.py:1|Crash\nURGENT|b.py:7|Leak|f|c");
    assertThat(
            UnreadWords.after(draft, AnswerReader.read(ROW + "\nHIGH|c.py:1|Other|f|c")).blocking())
        .containsExactly("HIGH|a.py:1|Crash", "URGENT|b.py:7|Leak|f|c");
    assertThat(
            UnreadWords.after(
                draft, AnswerReader.read("HIGH|a.py:2|Crash|f|c\nLOW|b.py:7|Leak|f|c")))
        .isEqualTo(UnreadWords.NONE);
  }

  @ParameterizedTest
  @CsvSource({
    "a/x.py, a/x.py", "./b/y.py, b/y.py", "a/src/x.py, src/x.py", "a/none.py, a/none.py",
    "x.py, x.py", "/home/src/x.py, src/x.py", "/home/z.py, /home/z.py", "./z.py, z.py"
  })
  void aPathIsResolvedOnlyWhereJustOneChangedFileFits(String said, String path) {
    assertThat(
            new ChangedPathResolver(
                    List.of("a/x.py", "b/y.py", "src/x.py", "lib/z.py", "z.py/z.py"))
                .resolve(said))
        .isEqualTo(path);
  }

  /** A finding whose extra field is a number inside so many arrays. */
  private static String nested(int arrays) {
    return "[{\"problem\": \"p\", \"id\": " + "[".repeat(arrays) + 1 + "]".repeat(arrays) + "}]";
  }

  private static Remark only(String answer) {
    List<Remark> remarks = AnswerReader.read(answer).remarks();
    assertThat(remarks).hasSize(1);
    return remarks.get(0);
  }
}
