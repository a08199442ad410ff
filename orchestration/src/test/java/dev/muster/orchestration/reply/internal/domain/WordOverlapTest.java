package dev.muster.orchestration.reply.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordOverlapTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Tests fail.|**tests** FAIL!|1",
        "a b c|b c d|0.5",
        "tabs|spaces|0",
        "tabs|''|0",
        "''|''|1",
        "café|cafe\u0301|1",
        "测试失败|测试通过|0.333",
        "ひらがな|ひらがも|0.5",
        "ทดสอบ|ทดสอง|0.6",
        "API测试|api 测试|1",
        "тест упал|ТЕСТ прошёл|0.333"
      })
  void isSharedTokensOverAllTokens(String a, String b, double similarity) {
    assertThat(WordOverlap.jaccard(a, b))
        .isCloseTo(similarity, within(0.001))
        .isEqualTo(WordOverlap.jaccard(b, a));
  }
}
