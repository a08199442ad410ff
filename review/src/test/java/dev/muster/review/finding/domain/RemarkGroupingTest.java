package dev.muster.review.finding.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How scores and places decide which remarks are one finding. */
class RemarkGroupingTest {
  /** Scores texts of one letter by a table of pairs such as "ab". */
  private record Table(double threshold, Map<String, Double> pairs) implements Similarity {
    @Override
    public Scores among(List<String> texts) {
      return (i, j) ->
          pairs.getOrDefault(
              texts.get(i) + texts.get(j), pairs.getOrDefault(texts.get(j) + texts.get(i), 0.0));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "f:100, 0.39, true",
    "f:100, 0.38, false",
    "f:90-110, 0.39, true",
    "f:101, 0.44, true",
    "f:101, 0.43, false",
    "f:102, 0.49, false",
    "f:115, 0.5, true",
    "f:85, 0.5, true",
    "f:116, 0.83, false",
    "f:84, 0.83, false",
    "f:160, 0.84, true",
    "f:161, 1, false",
    "f, 0.5, true",
    "f, 0.49, false",
    "'', 0.5, true",
    "'', 0.49, false",
    "g:100, 1, false"
  })
  void distanceScalesAScoreWhichMustReachTheThreshold(String place, double score, boolean one) {
    assertThat(groups(new Table(0.5, Map.of("ab", score)), "f:100", place)).hasSize(one ? 1 : 2);
  }

  @Test
  void aTieGoesToTheEarlierPair() {
    assertThat(groups(new Table(0.5, Map.of("ac", 0.5, "ab", 0.5)), "f", "f", "f"))
        .containsExactly("ab", "c");
  }

  @Test
  void aRemarkThatIsLikeOnlyOneOfAGroupDoesNotChainOntoIt() {
    assertThat(groups(new Table(0.5, Map.of("bc", 0.9, "ab", 0.6)), "f", "f", "f"))
        .containsExactly("bc", "a");
  }

  @ParameterizedTest
  @CsvSource({"0.44, true", "0.43, false"})
  void aRemarkJoinsAGroupByTheCosineOfTheCentroidThoughNoPairIsEnough(double each, boolean joins) {
    // The centroid of a and b has length √3, so c needs 0.5 × √3 / 2 with each.
    Table table = new Table(0.5, Map.of("ab", 0.5, "ac", each, "bc", each));
    assertThat(groups(table, "f", "f", "f")).hasSize(joins ? 1 : 2);
  }

  @ParameterizedTest
  @CsvSource({"0.41, 1", "0.40, 2"})
  void aLargerGroupIsJoinedByTheSameRule(double each, int groups) {
    // The centroid of a, b and c has length √6.
    Map<String, Double> pairs =
        Map.of("ab", 0.5, "ac", 0.5, "bc", 0.5, "ad", each, "bd", each, "cd", each);
    assertThat(groups(new Table(0.5, pairs), "f", "f", "f", "f")).hasSize(groups);
  }

  @Test
  void aRemarkWithNoPlaceDoesNotBridgeTwoFiles() {
    Table same = new Table(0.1, Map.of("ab", 1.0, "ac", 0.9, "bc", 1.0));
    assertThat(groups(same, "", "f", "g")).containsExactly("ab", "c");
  }

  @ParameterizedTest
  @CsvSource({"0, 2", "1, 1", "1.1, 2"})
  void aHostsThresholdMustBeAboveZeroAndAtMostOne(double threshold, int groups) {
    assertThat(groups(new Table(threshold, Map.of("ab", 1.0)), "f", "f")).hasSize(groups);
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 0", "1.1, 1", "1, 1.1"})
  void soMustTheSettingsOfWords(double threshold, double loneWeight) {
    assertThat(Similarity.words(1, 1).threshold()).isEqualTo(1);
    assertThatIllegalArgumentException().isThrownBy(() -> Similarity.words(threshold, loneWeight));
  }

  @Test
  void wordsAreComparedByTheCosineOfTheirTfIdfWeights() {
    Similarity.Scores scores =
        Similarity.words(0.3, 0.5).among(List.of("slow query", "the slowQuery leaks", "!!"));
    double shared = Math.log(4.0 / 3) + 1;
    double lone = (Math.log(4.0 / 2) + 1) * 0.5;

    assertThat(scores.between(0, 1))
        .isCloseTo(Math.sqrt(2) * shared / Math.hypot(Math.sqrt(2) * shared, lone), within(1e-9));
    assertThat(scores.between(2, 0)).isZero();
    assertThat(scores.between(2, 2)).isCloseTo(1, within(1e-9));
  }

  @Test
  void aSingleSharedWordCountsForAThird() {
    Similarity.Scores scores =
        Similarity.words().among(List.of("user null", "user logged", "null logged"));
    assertThat(scores.between(0, 1)).isCloseTo(0.5 / 3, within(1e-9));
  }

  /** Reviewers a, b and so on each say their own name, at one of these places. */
  private static List<String> groups(Similarity similarity, String... places) {
    List<ReviewerResult> results = new ArrayList<>();
    for (String place : places) {
      String name = Character.toString('a' + results.size());
      results.add(ReviewerResult.of(name, "LOW|" + place + "|" + name + "|fix|bug"));
    }
    return ReviewAggregator.builder()
        .similarity(similarity)
        .build()
        .aggregate(results)
        .findings()
        .stream()
        .map(f -> f.sources().stream().map(Finding.Source::reviewer).collect(Collectors.joining()))
        .toList();
  }
}
