package dev.muster.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Verdict;
import dev.muster.review.panel.domain.ReviewLimits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LargeDiffTest extends PanelFixture {
  /** 1.2 MB, which makes six parts of two files. */
  private static final String LARGE = SampleDiffs.many(12, 1000);

  private static final String TWO = SampleDiffs.many(2, 5);
  private static final UnaryOperator<String> ALL = UnaryOperator.identity();
  private static final Pattern MARK = Pattern.compile("(?m)^=== Mark: (\\w+)$");
  private static final Pattern STORED = Pattern.compile("(?m)^   (.*\\.diff)$");

  private void allAreLarge() {
    options.limits(ReviewLimits.builder().largeDiff(0).build());
  }

  private ScriptedAgent always(Script script) {
    return reviewer("ann", ScriptedAgent.answering(request -> script), builder -> builder);
  }

  @Test
  void aLargeDiffGetsTheWorkflowAndFilesOutsideTheWorkTree() {
    List<String> read = new ArrayList<>();
    ScriptedAgent agent =
        reviewer(
            "ann",
            ScriptedAgent.answering(
                request ->
                    reads(2)
                        .run(
                            cwd ->
                                STORED
                                    .matcher(request.prompt().text())
                                    .results()
                                    .forEach(path -> read.add(contents(path.group(1)))))
                        .say("NO_FINDINGS" + marks(request, ALL))),
            builder -> builder);

    ReviewReport report = review(LARGE);

    assertThat(report.verdict()).isEqualTo(Verdict.APPROVE);
    assertThat(report.reviewers().get(0).coverage().orElseThrow().given())
        .hasSize(12)
        .isEqualTo(report.reviewed());
    assertThat(agent.opened()).hasSize(6);
    assertThat(prompt(agent, 0))
        .contains(
            "part 1 of 6",
            "- src/f11.py (added, +1000 -0)",
            "budget is 15 tool calls",
            "hard cap at 20")
        .hasSizeLessThan(10_000);
    assertThat(read).hasSize(12).allMatch(text -> text.contains("\n1000 +xxx"));
    assertThat(folder).isEmptyDirectory();
  }

  /** The marks that a reviewer comes to, if its tool shows it this much of each stored diff. */
  private static String marks(ScriptedAgent.Request request, UnaryOperator<String> tool) {
    return STORED
        .matcher(request.prompt().text())
        .results()
        .flatMap(path -> MARK.matcher(tool.apply(contents(path.group(1)))).results())
        .map(mark -> mark.group(1))
        .collect(Collectors.joining(", ", "\nFILES_READ: ", ""));
  }

  /** Each turn is given the marks that the reviewer has come to so far. */
  private ScriptedAgent opening(UnaryOperator<String> tool, List<Function<String, Script>> turns) {
    List<String> seen = new ArrayList<>();
    return reviewer(
        "ann",
        ScriptedAgent.answering(
            request -> {
              seen.add(marks(request, tool));
              return turns.get(seen.size() - 1).apply(seen.get(0));
            }),
        builder -> builder);
  }

  private static String contents(String path) {
    try {
      return Files.readString(Path.of(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void atTheCapItWritesUpAndOnlyTheFilesThatItListsAreReviewed() {
    ScriptedAgent agent =
        reviewer(
            "ann",
            reads(148).say("NO_FINDINGS"),
            Script.says("LOW|src/f1.py:2|Odd|Mend|style\n\nFiles read:\n- `./src/f1.py`\n"));

    ReviewReport report = review(TWO);

    assertThat(report.reviewers().get(0))
        .extracting(ReviewerResult::status, ReviewerResult::toolCalls)
        .containsExactly(ReviewerStatus.OK, 51);
    assertThat(prompt(agent, 1)).contains("Call no tool", "FILES_READ");
    assertThat(report.findings()).hasSize(1);
    assertThat(report.unreviewed()).containsExactly("src/f0.py");
    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
  }

  @Test
  void aWriteUpThatListsNoFileReviewsNone() {
    allAreLarge();
    reviewer("ann", reads(148), CLEAN);

    assertThat(review(TWO).unreviewed()).hasSize(2);
  }

  @Test
  void aToolOrNothingReadableInTheWriteUpAbortsIt() {
    allAreLarge();
    reviewer("again", reads(148), reads(1).say("NO_FINDINGS"));
    reviewer("blank", reads(148), Script.empty());
    reviewer("prose", reads(148), Script.says("All good."), CLEAN);

    ReviewReport report = review(TWO);

    assertThat(statuses(report)).containsExactly("again aborted", "blank aborted", "prose aborted");
    assertThat(report.reviewers())
        .allMatch(result -> result.reason().contains("cap of 20 tool calls"));
  }

  @Test
  void callsThatOutrunTheInterruptOrAreOnlyAskedForStillCount() {
    allAreLarge();
    Script burst = Script.empty();
    Script asks = Script.empty();
    for (int n = 0; n < 148; n++) {
      burst = burst.tool(ToolCall.of("c" + n, ToolKind.READ, "read " + n), "");
      asks =
          asks.ask(
              ToolCall.of("c" + n, ToolKind.READ, "read " + n), Script.empty(), Script.empty());
    }
    reviewer("asks", asks.say("NO_FINDINGS"), asks.say("NO_FINDINGS"));
    reviewer("burst", burst.say("NO_FINDINGS"), burst.say("NO_FINDINGS"));

    assertThat(statuses(review(TWO))).containsExactly("asks aborted", "burst aborted");
  }

  @Test
  void exactlyTheCapIsAllowedAndASmallDiffHasAHigherOne() {
    reviewer("ann", reads(50).say("NO_FINDINGS"));
    reviewer("ben", reads(51).say("NO_FINDINGS"), Script.empty());

    assertThat(statuses(review(TWO))).containsExactly("ann ok", "ben aborted");
  }

  @Test
  void aReviewerThatFailsOnALaterPartCountsForNothing() {
    opening(
        ALL,
        List.of(
            marks -> reads(2).say("HIGH|src/f0.py:1|Odd|Mend|style" + marks),
            marks -> Script.empty().stop(StopReason.LIMIT)));

    ReviewReport report = review(LARGE);

    assertThat(report.reviewers().get(0).reason()).endsWith("(part 2 of 6)");
    assertThat(report.findings()).isEmpty();
    assertThat(report.unreviewed()).hasSize(12);
  }

  @Test
  void sensitiveAndBigFilesComeFirstAndWhatFitsInNoPartIsUnreviewed() {
    options.limits(ReviewLimits.builder().largeDiff(0).parts(1).build());
    ScriptedAgent agent = opening(ALL, List.of(marks -> reads(10).say("NO_FINDINGS" + marks)));

    ReviewReport report =
        review(
            SampleDiffs.many(8, 5)
                + SampleDiffs.added("z/auth.py", 1)
                + SampleDiffs.added("z/big.py", 9)
                + SampleDiffs.added("tests/huge.py", 99));

    assertThat(prompt(agent, 0))
        .contains("1. z/auth.py", "2. z/big.py", "10. src/f7.py")
        .doesNotContain("11. ");
    assertThat(report.unreviewed()).containsExactly("tests/huge.py");
    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
  }

  @Test
  void aReviewerWithNoToolsGetsEveryLineInItsPrompts() {
    ScriptedAgent agent =
        reviewer("ann", ScriptedAgent.answering(request -> CLEAN), builder -> builder.tools(false));

    assertThat(review(SampleDiffs.added("one.py", 12_000)).verdict()).isEqualTo(Verdict.APPROVE);

    List<String> prompts =
        agent.requests().stream().map(request -> request.prompt().text()).toList();
    assertThat(prompts).hasSize(6).allMatch(prompt -> prompt.length() < 260_000);
    assertThat(
            prompts.stream()
                .flatMap(String::lines)
                .filter(line -> line.endsWith("xxx"))
                .distinct()
                .count())
        .isEqualTo(12_000);
  }

  @Test
  void oneThatOpensNoDiffCannotApproveItUnseen() {
    allAreLarge();
    ScriptedAgent lazy = reviewer("lazy", CLEAN, Script.says("HIGH|src/f0.py:1|Odd|Mend|style"));
    reviewer("walled", reads(1).say("REVIEW_INCOMPLETE: the files are out of reach"), CLEAN);

    ReviewReport report = review(TWO);

    assertThat(prompt(lazy, 0)).doesNotContain("xxx");
    assertThat(prompt(lazy, 1)).contains("5 +xxx");
    assertThat(report)
        .extracting(ReviewReport::verdict, ReviewReport::okCount)
        .containsExactly(Verdict.CHANGES_REQUESTED, 2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a/package-lock.json",
        "Cargo.lock",
        "a/fixtures/page.html",
        "a_fixture.txt",
        "a.csv"
      })
  void aBulkyFileThatSortsFirstIsExcludedAndTheRestIsReviewed(String path) {
    ScriptedAgent agent = always(CLEAN);

    ReviewReport report = review(SampleDiffs.added(path, 4000) + SampleDiffs.APP);

    assertThat(report.excluded()).containsExactly(path);
    assertThat(report.verdict()).isEqualTo(Verdict.APPROVE);
    assertThat(agent.requests()).hasSize(1);
    assertThat(prompt(agent, 0))
        .contains("6 +    cursor.execute(QUERY + name)")
        .doesNotContain("xxx");
  }

  @ParameterizedTest
  @ValueSource(strings = {".github/workflows/issue-lock.yaml", "account-lock.json", "door.lock"})
  void aFileThatIsOnlyNamedLikeALockFileIsReviewed(String path) {
    always(CLEAN);

    assertThat(review(SampleDiffs.added(path, 3)).reviewed()).containsExactly(path);
  }

  @Test
  void theHostExcludesAndIncludesButSourceThatLooksBinaryIsNeverPassed() {
    always(CLEAN);
    options.exclude("*.md").exclude("/gen/").exclude("src/**/x?.py").include("yarn.lock");
    String text =
        Stream.of("a/b.md", "gen/a.py", "a/gen/a.py", "src/x1.py", "a/yarn.lock")
            .map(path -> SampleDiffs.added(path, 1))
            .collect(Collectors.joining());

    ReviewReport report =
        review(
            text
                + "Binary files a/logo.png and b/logo.png differ\nBinary files a/evil.js and b/evil.js differ\n");

    assertThat(report.excluded()).containsExactly("a/b.md", "gen/a.py", "logo.png", "src/x1.py");
    assertThat(report.reviewed()).containsExactly("a/gen/a.py", "a/yarn.lock");
    assertThat(report.unreviewed()).containsExactly("evil.js");
  }

  @Test
  void oneThatIsDeniedADiffIsGivenTheHunks() {
    allAreLarge();
    ToolCall outside =
        ToolCall.of("x", ToolKind.OTHER, "leave the folder")
            .withPaths(List.of("/elsewhere/1-f0.py.diff"));
    ScriptedAgent agent = reviewer("ann", reads(3).ask(outside, Script.empty(), CLEAN), CLEAN);

    assertThat(review(TWO).verdict()).isEqualTo(Verdict.APPROVE);
    assertThat(prompt(agent, 1)).contains("5 +xxx");
  }

  @Test
  void aChangeOfExcludedFilesAloneIsIncompleteAndStartsNoReviewer() {
    ScriptedAgent agent = always(CLEAN);

    ReviewReport report = review(SampleDiffs.added("yarn.lock", 3));

    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(report.reason()).contains("every changed file is excluded");
    assertThat(agent.requests()).isEmpty();
  }

  private static ToolCall reading(String path) {
    return ToolCall.of(path, ToolKind.READ, "Read").withPaths(List.of(path));
  }

  private static Script fails(ToolCall call) {
    return Script.empty()
        .emit(new AgentEvent.ToolStarted(call))
        .emit(new AgentEvent.ToolEnded(call.id(), false, "out of reach"));
  }

  static Stream<Script> callsThatShowNoDiff() {
    return Stream.of(
        fails(reading("/diffs/1-f0.py.diff")),
        fails(ToolCall.of("x", ToolKind.READ, "Read")),
        Script.empty().tool(reading("README"), "a").tool(reading("LICENSE"), "b"),
        Script.empty().tool(reading("/diffs/11-f0.py.diff"), ""),
        Script.empty()
            .tool(reading("/diffs/1-f0.py.diff"), "")
            .tool(reading("/diffs/2-f1.py.diff"), ""),
        reads(2).say("FILES_READ: src/f0.py, src/f1.py\n"));
  }

  @ParameterizedTest
  @MethodSource("callsThatShowNoDiff")
  void callsAndListsWithoutAMarkAreNoReview(Script calls) {
    allAreLarge();
    ScriptedAgent agent =
        reviewer("ann", calls.say("NO_FINDINGS"), Script.says("HIGH|src/f0.py:1|Odd|Mend|style"));

    assertThat(review(TWO).verdict()).isEqualTo(Verdict.CHANGES_REQUESTED);
    assertThat(prompt(agent, 1)).contains("5 +xxx");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDiffOfWhichTheToolLeftOutTheEndOrTheMiddleIsUnreviewed(boolean showsEnd) {
    allAreLarge();
    opening(
        text ->
            text.length() < 20_000
                ? text
                : text.substring(0, 10_000)
                    + (showsEnd ? text.substring(text.length() - 10_000) : ""),
        List.of(marks -> reads(2).say("NO_FINDINGS" + marks + ", long.py")));

    ReviewReport report =
        review(SampleDiffs.added("long.py", 400) + SampleDiffs.added("short.py", 5));

    assertThat(report.reviewed()).containsExactly("short.py");
    assertThat(report.unreviewed()).containsExactly("long.py");
    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
  }

  @Test
  void aWriteUpOfOpenedDiffsCountsByItsMarks() {
    allAreLarge();
    ScriptedAgent agent =
        opening(
            ALL,
            List.of(
                marks -> reads(148),
                marks -> Script.says("NO_FINDINGS" + marks.split(",", -1)[0] + ", src/f1.py")));

    assertThat(review(TWO).unreviewed()).containsExactly("src/f1.py");
    assertThat(prompt(agent, 1)).contains("=== Mark:");
  }

  @Test
  void aWriteUpCannotDropAGraveRowInSilence() {
    Script found = Script.says("CRITICAL|src/f0.py:1|Runs input|Mend|security\n");
    for (int n = 0; n < 51; n++) {
      found = found.tool(ToolCall.of("c" + n, ToolKind.READ, "read " + n), "");
    }
    reviewer(
        "ann",
        found,
        Script.says("LOW|src/f1.py:2|Odd|Mend|style\nFILES_READ: src/f0.py, src/f1.py"));

    ReviewReport report = review(TWO);

    assertThat(report.reviewers().get(0).unread())
        .containsExactly("CRITICAL|src/f0.py:1|Runs input");
    assertThat(report.unreviewed()).isEmpty();
    assertThat(report.verdict()).isEqualTo(Verdict.INCOMPLETE);
  }

  @Test
  void codeIsNotExcludedForAWordInItsPathOrANulByte() {
    always(CLEAN);
    String text =
        Stream.of(
                    "src/snapshot/store.py",
                    "src/fixture_loader.py",
                    "a/fixtures/x.py",
                    "a_generated.go")
                .map(path -> SampleDiffs.added(path, 400))
                .collect(Collectors.joining())
            + Stream.of("bin/deploy", "Dockerfile", "index.html", ".DS_Store")
                .map(path -> "Binary files a/" + path + " and b/" + path + " differ\n")
                .collect(Collectors.joining());

    ReviewReport report = review(text);

    assertThat(report.reviewed()).containsExactly("src/fixture_loader.py", "src/snapshot/store.py");
    assertThat(report.excluded()).containsExactly(".DS_Store", "a/fixtures/x.py", "a_generated.go");
    assertThat(report.unreviewed()).containsExactly("Dockerfile", "bin/deploy", "index.html");
  }
}
