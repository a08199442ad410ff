package dev.muster.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class StoredTextTest {
  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            0, 0x61, 0xE9, 0xED, 0xD7FF, 0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xE000, 0xFFFF, 0x1F989)
        .map(Character::toString)
        .list()
        .ofMaxSize(8)
        .map(pieces -> String.join("", pieces));
  }

  @Property
  void anyTextComesBack(@ForAll("texts") String text) {
    assertThat(StoredText.decode(StoredText.encode(text))).isEqualTo(text);
  }

  @Property
  void wellFormedTextIsPlainUtf8(@ForAll("texts") String text) {
    String wellFormed = new String(text.getBytes(UTF_8), UTF_8);
    assertThat(StoredText.encode(wellFormed)).isEqualTo(wellFormed.getBytes(UTF_8));
  }
}
