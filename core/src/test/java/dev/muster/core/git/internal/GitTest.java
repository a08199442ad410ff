package dev.muster.core.git.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GitTest {
  @TempDir Path temp;

  private Git findWithVersion(String version) throws IOException {
    Path program =
        Files.writeString(temp.resolve("git"), "#!/bin/sh\necho 'git version " + version + "'\n");
    assertThat(program.toFile().setExecutable(true)).isTrue();
    return Git.find(temp, Map.of("PATH", temp.toString()));
  }

  @Test
  void aMissingGitIsNamed() {
    assertThatThrownBy(() -> Git.find(temp, Map.of("PATH", temp.toString())))
        .isInstanceOf(MusterException.class)
        .hasMessage("git was not found on PATH; install git 2.39 or newer");
  }

  @ParameterizedTest
  @DisabledOnOs(OS.WINDOWS)
  @ValueSource(strings = {"2.38.5", "2.4.0", "1.99.0", "unknown"})
  void anOldGitIsRefused(String version) {
    assertThatThrownBy(() -> findWithVersion(version))
        .isInstanceOf(MusterException.class)
        .hasMessage("Muster needs git 2.39 or newer, and found git version " + version);
  }

  @ParameterizedTest
  @DisabledOnOs(OS.WINDOWS)
  @ValueSource(strings = {"2.39.3 (Apple Git-146)", "2.100.0.windows.1", "3.0.0"})
  void aNewerGitIsTaken(String version) throws IOException {
    assertThat(findWithVersion(version).run("version").text()).endsWith(version);
  }

  @Test
  void aFailureGivesGitsWordsOnOneLine() {
    Git git = Git.find(temp);
    assertThat(git.attempt("hash-object", "missing").succeeded()).isFalse();
    assertThatThrownBy(() -> git.run("hash-object", "missing"))
        .message()
        .startsWith("git hash-object failed:")
        .contains("missing")
        .hasLineCount(1);
  }

  @Test
  void largeInputAndOutputDoNotBlockEachOtherAndOutputCanBeCut() {
    Git git = Git.find(temp);
    String text = "é line\n".repeat(200_000);
    assertThat((git.runWithInput(text.getBytes(UTF_8), "stripspace").text() + "\n").equals(text))
        .isTrue();
    Git.Output start = git.head(3, "version");
    assertThat(start.text()).isEqualTo("git");
    assertThat(start.isCut()).isTrue();
  }

  @Test
  void pathsKeepBytesThatAreNotUtf8() {
    byte[] listed = {'a', (byte) 0xff, 0, 'b', '/', 0};
    assertThat(GitPath.join(GitPath.split(listed))).isEqualTo(listed);
    assertThat(GitPath.split(listed)).extracting(GitPath::isFolder).containsExactly(false, true);
  }
}
