package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalTextTest {
  @Test
  void aLineIsCutBetweenCharacters() {
    assertThat(TerminalText.line(" a\n\tb😀😀 ", 4)).isEqualTo("a b😀...");
  }

  @Test
  void aTailSaysThatMoreCameBefore() {
    assertThat(TerminalText.tail("a\nb\n\nc\n", 2)).containsExactly("...", "b", "c");
  }

  @Test
  void aShellReadsQuotedWordsBack() {
    String command =
        TerminalText.command(List.of("printf", "[%s]", "", "it's", "$HOME `id` \\ *", "~"));

    assertThat(DemoProject.run(Path.of("."), "sh", "-c", command))
        .isEqualTo("[][it's][$HOME `id` \\ *][~]");
  }

  @Test
  void aControlInAWordIsSpeltOut() {
    assertThat(TerminalText.command(List.of("a\033b"))).isEqualTo("'a'$'\\x1b''b'");
  }

  @ParameterizedTest
  @CsvSource({"500ms, PT0.5S", "30s, PT30S", "10m, PT10M", "2h, PT2H"})
  void durationsAreReadInEachUnit(String text, Duration duration) {
    assertThat(Durations.parse(text)).isEqualTo(duration);
  }
}
