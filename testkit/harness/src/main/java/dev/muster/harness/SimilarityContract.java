package dev.muster.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Similarity;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every {@link Similarity} must do. Extend it in a JUnit 5 test. */
@SuppressWarnings("exports") // Only those who extend a contract need JUnit.
public abstract class SimilarityContract {
  private static final double ROUNDING = 1e-4;
  private static final List<String> TEXTS =
      List.of(
          "The user name is concatenated into the SQL query, which allows injection",
          "SQL injection: the query is built by concatenating the user name",
          "The retry timer keeps running after the dialog has been closed",
          "The user name is concatenated into the SQL query, which allows injection",
          "?!",
          "\u7a7a\u6307\u9488 \ud83d\ude00\n",
          "a very long finding ".repeat(5_000));

  protected SimilarityContract() {}

  protected abstract Similarity similarity();

  @Test
  final void itsThresholdIsAboveZeroAndAtMostOne() {
    double threshold = similarity().threshold();
    assertTrue(threshold > 0 && threshold <= 1, () -> "the threshold is " + threshold);
  }

  @Test
  final void aReviewMayHaveNoFindingOrOne() {
    assertNotNull(similarity().among(List.of()));
    assertNotNull(similarity().among(TEXTS.subList(0, 1)));
  }

  @Test
  final void anyTwoTextsGetOneScoreEitherWayRoundAndEveryTime() {
    Similarity.Scores scores = similarity().among(TEXTS);
    Similarity.Scores again = similarity().among(TEXTS);
    for (int i = 0; i < TEXTS.size(); i++) {
      for (int j = 0; j < i; j++) {
        String pair = "texts " + i + " and " + j;
        assertTrue(Math.abs(scores.between(i, j)) <= 1 + ROUNDING, pair);
        assertEquals(scores.between(i, j), scores.between(j, i), ROUNDING, pair);
        assertEquals(scores.between(i, j), again.between(i, j), pair);
      }
    }
  }

  @Test
  final void equalTextsScoreOne() {
    assertEquals(1, similarity().among(TEXTS).between(0, 3), ROUNDING);
  }

  @Test
  final void theAggregatorMergesARewordingAndNothingElse() {
    List<ReviewerResult> results =
        IntStream.range(0, 3)
            .mapToObj(
                i -> ReviewerResult.of("reviewer " + i, "HIGH||" + TEXTS.get(i) + "|mend it|bug"))
            .toList();

    ReviewReport report =
        ReviewAggregator.builder().similarity(similarity()).build().aggregate(results);

    assertEquals(List.of(), report.notices());
    assertEquals(List.of(2, 1), report.findings().stream().map(Finding::votes).toList());
    assertEquals(TEXTS.get(2), report.findings().get(1).problem());
  }
}
