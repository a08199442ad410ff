package dev.muster.core.files.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.muster.core.internal.Failures;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnicodeTextTest {
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheCharsetAndIsNoPartOfTheText(Charset charset) throws IOException {
    assertThat(UnicodeText.decode("\uFEFFGrüße 😀".getBytes(charset)))
        .isEqualTo(new UnicodeText("Grüße 😀", charset));
    assertThat(UnicodeText.decode("\uFEFF".getBytes(charset)))
        .isEqualTo(new UnicodeText("", charset));
  }

  @ParameterizedTest
  @ValueSource(strings = {"fffe00", "fffe41", "feff00", "efbbbf74e9", "fffe00d8", "fffe000041"})
  void bytesThatAreInvalidUnderTheirMarkAreRefused(String hex) {
    Throwable refusal = catchThrowable(() -> UnicodeText.decode(HexFormat.of().parseHex(hex)));

    assertThat(Failures.describe(refusal)).isEqualTo("it is not UTF-8 text; save it as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a", "ü", "Grüße 😀"})
  void withoutAMarkItIsUtf8(String text) throws IOException {
    assertThat(UnicodeText.decode(text.getBytes(StandardCharsets.UTF_8)).text()).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1251", "Shift_JIS", "KOI8-R", "UTF-16LE", "UTF-16BE"})
  void anyOtherEncodingIsRefusedWithTheCure(Charset charset) {
    assertThatThrownBy(() -> UnicodeText.decode("# Привет".getBytes(charset)))
        .hasMessageContaining("save it as UTF-8");
  }
}
