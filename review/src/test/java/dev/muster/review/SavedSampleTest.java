package dev.muster.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An output folder of version 1. */
class SavedSampleTest {
  private static final Path SAMPLE = Path.of("src/test/resources/review-v1");

  @Test
  void itsFindingsAreReadAndStillKnownWhenTheyAreMadeAgain() {
    List<Finding.Known> earlier = ReviewFiles.earlier(SAMPLE.resolve("review.json"));
    assertThat(earlier)
        .extracting(Finding.Known::severity, Finding.Known::file, Finding.Known::problem)
        .containsExactly(
            tuple(Severity.HIGH, "src/Login.java", "The password is logged"),
            tuple(Severity.LOW, "docs/café.md", "The example \"née\" is never run"));

    ReviewReport again =
        ReviewAggregator.builder()
            .build()
            .aggregate(
                Stream.of("security", "tests")
                    .map(name -> ReviewFiles.answer(SAMPLE.resolve("answers/" + name + ".txt")))
                    .toList());
    assertThat(again.findings()).extracting(Finding::known).isEqualTo(earlier);
  }

  @Test
  void itsFindingsCanBeDismissed() {
    ReviewReport report =
        ReviewAggregator.builder()
            .dismissed(ReviewFiles.dismissed(SAMPLE.resolve("review.json")))
            .build()
            .aggregate(List.of(ReviewFiles.answer(SAMPLE.resolve("answers/security.txt"))));
    assertThat(report.findings()).extracting(Finding::dismissed).containsExactly(true);
  }

  @Test
  void allOfItIsKnownAsOursAndCleared(@TempDir Path folder) throws IOException {
    Path copy = folder.resolve("copy");
    try (Stream<Path> files = Files.walk(SAMPLE)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(SAMPLE.relativize(file)));
      }
    }
    ReviewFiles.clear(copy);
    assertThat(copy.toFile().list()).containsExactly("answers");
    assertThat(copy.resolve("answers")).isEmptyDirectory();
  }
}
