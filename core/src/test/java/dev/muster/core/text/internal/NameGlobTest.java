package dev.muster.core.text.internal;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class NameGlobTest {
  /** Looking for its end again at each member would outlast the limit on a test's time. */
  @Test
  void aSetAsLongAsAnIgnoreFileMayBeIsRead() {
    NameGlob glob = NameGlob.parse("[" + "a".repeat(4_000_000) + "]").orElseThrow();

    assertTrue(glob.matches("a", false));
  }
}
