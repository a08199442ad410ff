package dev.muster.review;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.review.change.internal.domain.ParsedDiff;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Severity;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReviewFilesTest {
  private static final String ROW = "HIGH|a.py:1|Café is misspelt|Mend it|docs";

  @TempDir Path folder;

  private static ReviewReport report(ReviewerResult... results) {
    return ReviewAggregator.builder().build().aggregate(List.of(results));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM", "X-UTF-32LE-BOM"})
  void anAnswerReadsTheSameInAnyUnicode(String charset) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("gpt-4.1.txt"), "A title\r\n" + ROW + "\r\n", Charset.forName(charset));

    assertThat(ReviewFiles.answer(file).name()).isEqualTo("gpt-4.1");
    assertThat(ReviewFiles.answer(file).remarks())
        .isEqualTo(ReviewerResult.of("x", ROW).remarks())
        .hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16LE"})
  void anAnswerInAnotherEncodingIsRefusedByName(String charset) throws IOException {
    Path file = Files.writeString(folder.resolve("ann.txt"), ROW, Charset.forName(charset));

    assertThatThrownBy(() -> ReviewFiles.answer(file))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining(file.toString())
        .hasMessageEndingWith("save it as UTF-8");
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, é",
    "UTF-16, é",
    "x-UTF-16LE-BOM, é",
    "X-UTF-32BE-BOM, é",
    "ISO-8859-1, \uFFFD"
  })
  void aDiffIsReadWhateverTheEncodingOfItsFiles(String charset, String shown) throws IOException {
    String diff = "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-tea()\n+café()\n";
    Path file = Files.writeString(folder.resolve("a.diff"), diff, Charset.forName(charset));

    assertThat(ParsedDiff.of(ReviewFiles.diff(file)).file("a.py").orElseThrow().line(1))
        .contains("caf" + shown + "()");
  }

  @Test
  void aFilePastItsLimitIsRefusedUnread() throws IOException {
    Path huge = folder.resolve("huge");
    try (RandomAccessFile sparse = new RandomAccessFile(huge.toFile(), "rw")) {
      sparse.setLength(65L << 20);
    }

    assertThatThrownBy(() -> ReviewFiles.answer(huge))
        .hasMessageContaining("huge is larger than the limit of 4 MB");
    assertThatThrownBy(() -> ReviewFiles.diff(huge))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining("limit of 64 MB");
  }

  @Test
  void aNewReviewLeavesNothingOfTheLastAndAllOfTheUsers() throws IOException {
    Path own =
        Files.writeString(
            Files.createDirectory(folder.resolve("answers")).resolve("ann.txt"), "mine");
    ReviewFiles.write(
        report(ReviewerResult.of("ann", ROW), ReviewerResult.of("../ben", ROW)), folder);
    assertThat(folder.resolve("answers/ann-2.txt")).usingCharset(UTF_8).hasContent(ROW);

    ReviewFiles.write(report(ReviewerResult.of("cy", "Looks fine.")), folder);

    assertThat(own).hasContent("mine");
    assertThat(folder.resolve("set-aside/cy.txt")).hasContent("Looks fine.");
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file)).doesNotContain("misspelt");
      }
    }
  }

  @Test
  void aUsersFileOrANewerFolderIsRefusedUntouched() throws IOException {
    Path page = Files.writeString(folder.resolve("review.md"), "mine");
    assertThatThrownBy(() -> ReviewFiles.clear(folder))
        .hasMessageContaining("review.md was not written by a review");
    Files.writeString(folder.resolve(".muster-review"), "muster-review 2\n");
    assertThatThrownBy(() -> ReviewFiles.clear(folder)).hasMessageContaining("newer Muster");
    assertThat(page).hasContent("mine");
  }

  @Test
  void aReportThatWasTrimmedByHandDismissesWhatIsLeftInIt() throws IOException {
    String text =
        """
        {"version": 1, "findings": [
          // Accepted until the rewrite.
          {"severity": "LOW", "file": "a.py", "problem": "Kept", "fingerprint": "%s"},
          /* {"severity": "HIGH", "file": "a.py", "problem": "Struck out"}, */
        ]}
        """
            .formatted("0".repeat(32));
    Path file = Files.writeString(folder.resolve("dismissed.json"), text);

    assertThat(ReviewFiles.dismissed(file))
        .containsExactly(new Finding.Known("0".repeat(32), Severity.LOW, "a.py", "Kept"));
    Files.writeString(file, text + text);
    assertThatThrownBy(() -> ReviewFiles.dismissed(file))
        .hasMessageContaining("is not the JSON of a review");
  }

  @Test
  void anEarlierReportGivesItsOpenFindingsUnlessItIsNewer() throws IOException {
    List<Finding.Known> known =
        List.of(report(ReviewerResult.of("ann", ROW)).findings().get(0).known());
    Path file = folder.resolve("review.json");
    ReviewFiles.write(report(ReviewerResult.of("ann", ROW)), folder);
    assertThat(ReviewFiles.earlier(file)).isEqualTo(known);

    ReviewFiles.write(
        ReviewAggregator.builder()
            .earlier(known)
            .build()
            .aggregate(List.of(ReviewerResult.of("ann", ""))),
        folder);
    assertThat(ReviewFiles.earlier(file)).isEqualTo(known);

    Files.writeString(file, "{\"version\": 2}");
    assertThatThrownBy(() -> ReviewFiles.earlier(file)).hasMessageContaining("newer Muster");
    Files.writeString(file, "[1]");
    assertThatThrownBy(() -> ReviewFiles.earlier(file))
        .hasMessageContaining("is not the JSON of a review");
  }
}
