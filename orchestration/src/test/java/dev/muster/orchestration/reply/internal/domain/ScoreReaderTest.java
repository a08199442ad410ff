package dev.muster.orchestration.reply.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScoreReaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SCORE: 7/10|0.7",
        "score:7 / 10.|0.7",
        "**SCORE:** 8.5/10|0.85",
        "## Final score: 4 out of 5|0.8",
        "SCORE: 8,5/10|0.85",
        "SCORE：9/10|0.9",
        "SCORE:\t9/10|0.9",
        "- Score = 95%|0.95",
        "SCORE: 0.9|0.9",
        "SCORE: 0.9 - nearly|0.9",
        "SCORE: 9/10 (one nit)|0.9",
        "Good work. Score: 10/10|1",
        "SCORE: 0/10|0",
        "'SCORE: 9/10\nOn reflection:\nSCORE: 6/10'|0.6",
        "'> SCORE: 10/10\nSCORE: 3/10'|0.3"
      })
  void readsAScore(String reply, double score) {
    assertThat(ScoreReader.read(reply)).hasValue(score);
    assertThat(ScoreReader.passes(reply, 0.9)).isEqualTo(score >= 0.9);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Passable",
        "It does not pass.",
        "9/10 tests pass",
        "SCORE: N/10",
        "SCORE: 9",
        "SCORE: 1",
        "SCORE: 1.0 (out of ten)",
        "SCORE: 1.0 of 10",
        "SCORE: 11/10",
        "SCORE: 0/0",
        "SCORE: -9/10",
        "SCORE: 8-9/10",
        "SCORE: 10/10/2030",
        "The test score: 10/10",
        "```\nSCORE: 10/10\n```",
        "SCORE: high\nPASS",
        "PASS\nFAIL: TestTabs"
      })
  void whatIsUnclearIsNoScoreAndNoPass(String reply) {
    assertThat(ScoreReader.read(reply)).isEmpty();
    assertThat(ScoreReader.passes(reply, 0.1)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"PASS", "Looks right.\n**Verdict: pass**"})
  void theOneWordPasses(String reply) {
    assertThat(ScoreReader.passes(reply, 0.9)).isTrue();
  }
}
