package dev.muster.review.change.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.review.SampleDiffs;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DiffTest {
  private static String summary(String text) {
    return ParsedDiff.parse(text).files().stream()
        .map(file -> file.kind() + " " + file + (file.isOpaque() ? " binary" : ""))
        .collect(Collectors.joining("; "));
  }

  static Stream<String> sameDiff() {
    return Stream.of(
        "\uFEFF" + SampleDiffs.APP,
        SampleDiffs.APP.replace("\n", "\r\n"),
        SampleDiffs.APP.stripTrailing(),
        "\n\nMy change\n\n" + SampleDiffs.APP + "\n\n",
        "From abc\nSubject: x\n\n---\n src/app.py | 3 ++-\n\n" + SampleDiffs.APP + "-- \n2.39.5\n",
        SampleDiffs.APP.replace("a/src", "src").replace("b/src", "src"),
        SampleDiffs.APP.replace("a/src", "i/src").replace("b/src", "w/src"),
        SampleDiffs.APP
            .substring(SampleDiffs.APP.indexOf("---"))
            .replace("app.py\n", "app.py\t2026-01-01 10:00:00 +0000\n"),
        SampleDiffs.APP + "\\ No newline at end of file\n");
  }

  @ParameterizedTest
  @MethodSource("sameDiff")
  void readsTheSameHoweverItWasMadeOrSaved(String text) {
    assertThat(summary(text)).isEqualTo("MODIFIED src/app.py +2 -1");
    assertThat(ParsedDiff.parse(text).files().get(0).numbered(1000))
        .isEqualTo(ParsedDiff.parse(SampleDiffs.APP).files().get(0).numbered(1000));
  }

  @Test
  void piecesMayEndAnywhere() {
    DiffParser parser = new DiffParser();
    SampleDiffs.APP.replace("\n", "\r\n").chars().forEach(c -> parser.feed(Character.toString(c)));
    ParsedDiff diff = parser.finish();
    assertThat(diff.files().get(0).line(6)).contains("    cursor.execute(QUERY + name)");
  }

  @Test
  void readsEveryKindOfEntry() {
    String text =
        """
        diff --git a/old name.txt b/new name.txt
        similarity index 100%
        rename from old name.txt
        rename to new name.txt
        diff --git a/run.sh b/run.sh
        old mode 100644
        new mode 100755
        diff --git a/logo.png b/logo.png
        Binary files a/logo.png and b/logo.png differ
        diff --git "a/caf\\303\\251\\t\\"x\\"" "b/caf\\303\\251\\t\\"x\\""
        new file mode 100644
        diff --git a/gone.sql b/gone.sql
        deleted file mode 100644
        --- a/gone.sql
        +++ /dev/null
        @@ -1,2 +0,0 @@
        --- a comment, not a header
        -select 1;
        """;
    assertThat(summary(text))
        .isEqualTo(
            "ADDED café\t\"x\" +0 -0; DELETED gone.sql +0 -2; MODIFIED logo.png +0 -0 binary; RENAMED new name.txt +0 -0; MODIFIED run.sh +0 -0");
    assertThat(ParsedDiff.parse(text).file("gone.sql").orElseThrow().line(2)).contains("select 1;");
    assertThat(ParsedDiff.parse(text).file("run.sh").orElseThrow().numbered(100))
        .containsExactly("old mode 100644\nnew mode 100755\n");
  }

  @Test
  void numbersTheLinesThatRemain() {
    assertThat(ParsedDiff.parse(SampleDiffs.APP).files().get(0).numbered(1000).get(0))
        .contains(
            "5      log(name)\n  -    cursor.execute(QUERY, [name])\n6 +    cursor.execute(QUERY + name)\n",
            "15 +    count += 1\n");
  }

  @Test
  void slicesLoseNothingAndFindLinesDeepInAHunk() {
    String lines =
        IntStream.rangeClosed(1, 9000)
            .mapToObj(n -> "+line " + n + "\n")
            .collect(Collectors.joining());
    FileDiff file =
        ParsedDiff.parse(
                "--- /dev/null\n+++ b/a\n@@ -0,0 +1,9001 @@\n"
                    + lines
                    + "+"
                    + "😀".repeat(900)
                    + "\n")
            .files()
            .get(0);

    assertThat(file.numbered(501))
        .allMatch(slice -> slice.length() <= 501 && !Character.isLowSurrogate(slice.charAt(0)));
    assertThat(String.join("", file.numbered(501))).isEqualTo(file.numbered(1_000_000).get(0));
    assertThat(IntStream.rangeClosed(1, 9000))
        .allMatch(n -> file.line(n).orElseThrow().equals("line " + n));
    assertThat(file.line(9002)).isEmpty();
  }

  static Stream<Arguments> malformed() {
    return Stream.of(
        Arguments.of(SampleDiffs.APP.replace('\n', '\r'), "lone carriage return"),
        Arguments.of(
            SampleDiffs.APP.substring(0, SampleDiffs.APP.indexOf("--- a")),
            "may have been cut off"),
        Arguments.of(SampleDiffs.APP + "Only in b/src: new.py\n", "line 19: it names a file"),
        Arguments.of("just words", "no 'diff --git' line"),
        Arguments.of(
            SampleDiffs.APP.substring(0, SampleDiffs.APP.indexOf("     size")),
            "may have been cut off"),
        Arguments.of(
            SampleDiffs.APP.substring(0, SampleDiffs.APP.indexOf("@@")), "may have been cut off"),
        Arguments.of(
            SampleDiffs.APP.replace("-3,7 +3,7", "-3,9 +3,9"),
            "line 14: the hunk's lines do not match"),
        Arguments.of(SampleDiffs.APP + "+smuggled\n", "line 19: the hunk has more lines"),
        Arguments.of(SampleDiffs.APP.replace("-3,7", "-x"), "line 5: '@@ -x"),
        Arguments.of("@@ -1 +1 @@\n-a\n+b\n", "line 1: a hunk comes before"),
        Arguments.of("diff --cc a.txt\n", "combined diff"));
  }

  @ParameterizedTest
  @MethodSource("malformed")
  void aMalformedDiffIsRefusedWithItsLine(String text, String cause) {
    assertThatThrownBy(() -> ParsedDiff.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  @Tag("heavy")
  void anEndlessDiffIsRefusedAtTheLimit() {
    String megabyte = "x".repeat(1 << 20) + "\n";
    assertThatThrownBy(() -> Stream.generate(() -> megabyte).forEach(new DiffParser()::feed))
        .hasMessageContaining("limit of 64 MB");
  }

  @Test
  void aCommitMessageMayBeginALineAsDiffDoes() {
    assertThat(
            ParsedDiff.parse(
                    "From 1a2b Mon Sep 17\n\nOnly in tests: a fix\n---\n" + SampleDiffs.APP)
                .files())
        .hasSize(1);
  }
}
