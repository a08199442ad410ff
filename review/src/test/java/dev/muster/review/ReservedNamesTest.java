package dev.muster.review;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewerResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReservedNamesTest {
  @ParameterizedTest
  @CsvSource({"aux, _aux.txt", "Con.v2, _Con.v2.txt", "COM1, _COM1.txt", "console, console.txt"})
  void noAnswerIsSavedUnderTheNameOfAWindowsDevice(String reviewer, String file, @TempDir Path out)
      throws IOException {
    ReviewerResult result = ReviewerResult.of(reviewer, "NO_FINDINGS");

    ReviewFiles.write(ReviewAggregator.builder().build().aggregate(List.of(result)), out);

    assertEquals("NO_FINDINGS", Files.readString(out.resolve("answers").resolve(file)));
  }
}
