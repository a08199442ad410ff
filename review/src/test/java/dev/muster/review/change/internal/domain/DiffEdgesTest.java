package dev.muster.review.change.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.review.SampleDiffs;
import dev.muster.review.change.internal.domain.FileDiff.Kind;
import dev.muster.review.change.internal.domain.FileDiff.Range;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rarer entries of a diff, and the edges of its hunks. */
class DiffEdgesTest {
  private static final String HUNK = "@@ -1 +1 @@\n-a\n+b\n";
  private static final String REMOVAL = "--- a/f\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-a\n-b\n";
  private static final String CREATION = "--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+link\n";
  private static final FileDiff APP = only(SampleDiffs.APP);

  @Test
  void aFileThatIsRemovedAndMadeAgainIsOneModifiedFile() {
    FileDiff file = only(REMOVAL + CREATION);
    assertThat(file).hasToString("f +1 -2");
    assertThat(file.kind()).isEqualTo(Kind.MODIFIED);
    assertThat(file.size()).isEqualTo("-a\n-b\n+link\n".length());
    assertThat(file.isOpaque()).isFalse();
  }

  @Test
  void inASeriesOfPatchesTheLastWordOnAFileCounts() {
    assertThat(only(CREATION + REMOVAL).kind()).isEqualTo(Kind.DELETED);
    assertThat(only(CREATION + REMOVAL).removed()).isEqualTo(2);
    assertThat(only(CREATION + "--- a/f\n+++ b/f\n" + HUNK).kind()).isEqualTo(Kind.ADDED);
    assertThat(only(CREATION + "Binary files a/f and b/f differ\n").isOpaque()).isTrue();
  }

  @Test
  void aCopyIsANewFile() {
    FileDiff copy = only("diff --git a/f b/g\ncopy from f\ncopy to g\n");
    assertThat(copy.path()).isEqualTo("g");
    assertThat(copy.kind()).isEqualTo(Kind.ADDED);
  }

  @Test
  void aBinaryPatchIsBinary() {
    assertThat(only("diff --git a/f b/f\nGIT binary patch\nliteral 1\nIcmZ\n").isOpaque()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "./f, ./f, f",
    "a/f, a/f, a/f",
    "f.orig, f, f",
    "x, \"\\346\\227\\245\\340\\244\\225\", 日क",
    "x, \"\\360\\237\\230\\200\\101\", 😀A",
    "x, \"\\303\\101\", \uFFFDA",
    "x, \"a\\ab\\\\\", 'a\007b\\'",
    "x, \"a\\\", a\\",
    "x, \", \""
  })
  void namesAreReadAsGitAndDiffWriteThem(String before, String after, String path) {
    assertThat(only("--- " + before + "\n+++ " + after + "\n" + HUNK).path()).isEqualTo(path);
  }

  @Test
  void aNameThatIsNotUtf8IsNotTakenForAnother() {
    assertThat(DiffPaths.unquote("\"caf\\351.py\"")).isEqualTo("caf\uFFFD.py");
  }

  @Test
  void aGitHeaderWithNoPrefixesNamesItsFile() {
    assertThat(only("diff --git a/f a/f\nnew file mode 100644\n").path()).isEqualTo("a/f");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "diff --git a/f b/g\nold mode 100644\n",
        "diff --git a/f b/f\nold mode 100644\n--- a/f\n",
        "--- a/f\n+++ b/f\nwords\n",
        "--- a/f\n+++ b/f\n@@ -0,0 +0,0 @@\n",
        "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n-b\n+c\n",
        "--- a/f\n+++ b/f\n@@ -1 +1 @@\n+a\n+b\n-c\n",
        "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n\\ No newline at end of file\n+c\n",
        "--- /dev/null\n+++ /dev/null\n@@ -1 +1 @@\n-a\n+b\n"
      })
  void whatDoesNotAddUpIsMalformed(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ParsedDiff.parse(text))
        .withMessageStartingWith("the diff is malformed at line");
  }

  @Test
  void aRangeIsClampedToTheHunkThatHoldsMostOfItOrElseTheFirst() {
    assertThat(APP.clamp(new Range(6, 14))).contains(new Range(6, 9));
    assertThat(APP.clamp(new Range(8, 14))).contains(new Range(8, 9));
    assertThat(APP.clamp(new Range(10, 12))).isEmpty();
  }

  @Test
  void onlyLinesInsideAHunkAreKnown() {
    assertThat(List.of(3, 9, 13, 16)).allMatch(line -> APP.line(line).isPresent());
    assertThat(List.of(2, 10, 12, 17)).allMatch(line -> APP.line(line).isEmpty());
  }

  @Test
  void slicesAreFilledToTheirLimitAndBreakBetweenLines() {
    FileDiff file = only(REMOVAL);
    assertThat(file.numbered(21)).containsExactly("@@ -1,2 +0,0 @@\n1 -a\n", "2 -b\n");
    assertThat(file.numbered(16)).containsExactly("@@ -1,2 +0,0 @@\n", "1 -a\n2 -b\n");
    assertThat(file.numbered(10)).startsWith("@@ -1,2 +0").allMatch(slice -> !slice.isEmpty());
  }

  private static FileDiff only(String text) {
    List<FileDiff> files = ParsedDiff.parse(text).files();
    assertThat(files).hasSize(1);
    return files.get(0);
  }
}
