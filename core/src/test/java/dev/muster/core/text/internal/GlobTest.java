package dev.muster.core.text.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource({
    "*.java, src/A.java, true",
    "/*.java, src/A.java, false",
    "src/*.java, lib/src/A.java, false",
    "src/*.java, src/a/A.java, false",
    "src/**/*.java, src/A.java, true",
    "src/**/*.java, src/a/b/A.java, true",
    "**/a/**/b, x/a/a/y/b, true",
    "src/**, src, false",
    "src/**, src/a/b, true",
    "[!a-c]?, dx, true",
    "[!a-c]?, bx, false",
    "\\*, a, false"
  })
  void itMatchesAsAGitignoreDoes(String pattern, String path, boolean matches) {
    assertThat(Glob.parse(pattern).orElseThrow().matches(path)).isEqualTo(matches);
  }

  @Test
  void itCoversWhatIsInAFolderThatItMatches() {
    Glob glob = Glob.parse("/bui*").orElseThrow();

    assertThat(glob.covers("build/a/b")).isTrue();
    assertThat(glob.covers("src/build")).isFalse();
  }

  @Test
  void anOpenBracketOrALastBackslashIsMalformed() {
    assertThat(Glob.parse("a/[b")).isEmpty();
    assertThat(Glob.parse("a\\")).isEmpty();
  }
}
