package dev.muster.review.panel.internal.domain;

import static dev.muster.review.SampleDiffs.added;
import static dev.muster.review.SampleDiffs.many;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import dev.muster.review.panel.domain.ReviewLimits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files are reviewed, in which parts, and what reviewers are told of that. */
class ReviewPlanTest {
  private final ReviewLimits.Builder limits = ReviewLimits.builder();

  @ParameterizedTest
  @CsvSource({
    "vendor/a.go, 320, false",
    "vendor/a.go, 321, true",
    "snapshot/store.py, 2501, false",
    "snapshot/store.zig, 321, false",
    "snapshot/store.txt, 321, true",
    "a.json, 2500, false",
    "a.json, 2501, true"
  })
  void bulkIsExcludedOnlyPastItsSize(String path, int hundreds, boolean excluded) {
    assertThat(plan(added(path, hundreds)).excluded()).hasSize(excluded ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource({
    "*.py, a/b.py, true",
    "/*.py, a/b.py, false",
    "./a, a/b.py, true",
    "a/, x/a/b.py, true",
    "a/**/b.py, a/b.py, true",
    "a/**.py, a/x/b.py, true",
    "a/**b.py, a/xb.py, true",
    "a?b, a/b, false",
    "a?b, a.b, true",
    "[id].tsx, pages/[id].tsx, true",
    "[id].tsx, pages/d.tsx, false",
    "app/[[...slug]]/*.ts, app/[[...slug]]/page.ts, true",
    "a[, x/a[, true",
    "a\\b, a\\b, true",
    "gen**.go, x/gen/a/b.go, true",
    "a**/b.py, ax/y/b.py, true",
    "a**/b.py, x/a/b.py, false"
  })
  void patternsMatchAsInGitignore(String glob, String path, boolean matches) {
    assertThat(PathPattern.parse(glob).matches(path)).isEqualTo(matches);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "./", "a//b", "a**a**a**a**a**a**a**a**a**a"})
  void aMalformedPatternIsRefusedByName(String pattern) {
    assertThatThrownBy(() -> PathPattern.parse(pattern))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("the path pattern '" + pattern + "' has ");
  }

  @Test
  void removedLinesCountTowardsAFilesRank() {
    String shrunk = "--- a/z.py\n+++ b/z.py\n@@ -1,3 +0,0 @@\n-a\n-b\n-c\n";
    assertThat(
            plan(added("a.py", 2) + shrunk + added("docs/b.md", 9) + added("login.py", 1)).ranked())
        .extracting(FileDiff::path)
        .containsExactly("login.py", "z.py", "a.py", "docs/b.md");
  }

  @Test
  void aDiffIsLargeOnlyPastTheLimit() {
    limits.largeDiff(300);
    assertThat(plan(many(3, 1)).large()).isFalse();
    assertThat(plan(many(4, 1)).large()).isTrue();
  }

  @Test
  void aFileGoesInTheFirstPartWithRoomAndWholeOrNotAtAll() {
    limits.partSize(1000).parts(3);
    ReviewPlan plan =
        plan(added("huge", 28) + added("long", 12) + added("mid", 7) + added("tiny", 1));
    assertThat(plan.withTools())
        .extracting(ChangePart::paths)
        .containsExactly(List.of("long"), List.of("long", "tiny"), List.of("mid"));
    assertThat(prompt(plan, PanelQuestion.REVIEW_INLINE, true, 1))
        .contains(
            "part 2 of 3", "=== long (added, +12 -0), slice 2 of 2\n", "=== tiny (added, +1 -0)\n");
  }

  @Test
  void aStoredDiffHasASafeNameOfItsOwn() {
    ReviewPlan plan = plan(added("x/a$b.py", 2) + added("y/" + "n".repeat(70), 1));
    assertThat(plan.withTools().get(0).slices())
        .extracting(DiffSlice::name)
        .containsExactly("1-a_b.py.diff", "2-" + "n".repeat(60) + ".diff");
    assertThat(prompt(plan, PanelQuestion.REVIEW_STORED, true, 0))
        .contains("Review this change.", "\n1. x/a$b.py", "\n2. y/n", "5 lines to read");
  }

  @Test
  void theStatListsTwoHundredFilesAndCountsTheRest() {
    String lock = added("go.sum", 1);
    assertThat(prompt(plan(many(200, 1) + lock), PanelQuestion.REVIEW_INLINE, false, 0))
        .contains("- go.sum (added, +1 -0), excluded from review", "You have no tools")
        .doesNotContain("more files");
    assertThat(prompt(plan(many(202, 1) + lock), PanelQuestion.REVIEW_INLINE, true, 0))
        .contains("- and 2 more files", "budget is 40 tool calls");
  }

  @Test
  void aRestatementMustListItsFilesOnlyIfTheReviewerOpenedThemItself() {
    assertThat(prompt(plan(many(1, 1)), PanelQuestion.RESTATE, true, 0))
        .doesNotContain("FILES_READ");
    limits.largeDiff(0);
    assertThat(prompt(plan(many(1, 1)), PanelQuestion.RESTATE, false, 0))
        .doesNotContain("FILES_READ");
    assertThat(prompt(plan(many(1, 1)), PanelQuestion.RESTATE, true, 0)).contains("FILES_READ");
  }

  @Test
  void guidelinesAreAddedOnlyIfNoTemplatePlacesThem() {
    Optional<InstructionTemplate> base =
        Optional.of(InstructionTemplate.parse("Obey: {{guidelines}}"));
    assertThat(
            new ReviewerInstructions(base, "Speed", "No tabs", List.of())
                .text("ann", Optional.empty()))
        .containsOnlyOnce("No tabs")
        .containsOnlyOnce("Speed");
  }

  private ReviewPlan plan(String diff) {
    return ReviewPlan.of(ParsedDiff.parse(diff), FileExclusions.DEFAULTS, limits.build());
  }

  private String prompt(ReviewPlan plan, PanelQuestion question, boolean tools, int part) {
    return new PanelPrompts(plan, "", Map.of(), true)
        .text(question, tools, tools && plan.large(), part);
  }
}
