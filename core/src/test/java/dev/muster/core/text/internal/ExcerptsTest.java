package dev.muster.core.text.internal;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

class ExcerptsTest {
  @Property(seed = "1")
  void aLineIsTheStartOfTheWholeTextOnOneLine(
      @ForAll
          @StringLength(max = 24)
          @Chars({'a', 'b', ' ', '\n', '\0', '\u0085', '\u2003', '\u2028'})
          String text,
      @ForAll @IntRange(min = 3, max = 16) int limit) {
    String whole = text.replaceAll("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip();

    assertThat(Excerpts.line(text, limit))
        .isEqualTo(whole.length() <= limit ? whole : whole.substring(0, limit - 3) + "...");
  }
}
