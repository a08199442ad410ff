package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TerminalTest {
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void inputWithAByteOrderMarkIsReadWithoutIt(String charset) {
    assertThat(read("\uFEFFcafé", charset)).isEqualTo("café");
  }

  @ParameterizedTest
  @CsvSource({"café au lait, windows-1252", "café, windows-1252", "tea, UTF-16LE"})
  void otherInputThatIsNotUtf8IsRefused(String text, String charset) {
    assertThatThrownBy(() -> read(text, charset))
        .hasMessage("standard input is not UTF-8 text; save it as UTF-8");
  }

  private static String read(String text, String charset) {
    ByteArrayInputStream in = new ByteArrayInputStream(text.getBytes(Charset.forName(charset)));
    PrintWriter none = new PrintWriter(Writer.nullWriter());
    return new Terminal(in, none, none, false, false, new CompletableFuture<>()).readInput(100);
  }
}
