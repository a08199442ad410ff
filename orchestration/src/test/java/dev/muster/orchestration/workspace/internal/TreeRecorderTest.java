package dev.muster.orchestration.workspace.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeRecorderTest {
  @TempDir Path temp;
  private Path file;
  private Git git;

  @BeforeEach
  void checkOut() throws IOException {
    Path root = Files.createDirectory(temp.resolve("root"));
    file = Files.writeString(root.resolve("a"), "one");
    git = Git.find(root);
    git.run("init", "--quiet");
    git.run("config", "filter.spy.clean", "echo >> ../reads; cat");
    Files.writeString(root.resolve(".git/info/attributes"), "a filter=spy\n");
  }

  /** With an index that is no newer than the file, as after a quick checkout. */
  private TreeRecorder recorder() throws IOException {
    git.run("add", "a");
    Path index = file.resolveSibling(".git/index");
    Files.setLastModifiedTime(index, Files.getLastModifiedTime(file));
    Files.delete(temp.resolve("reads"));
    WorkspaceNotes notes = new WorkspaceNotes("", Set.of(), Map.of(), Map.of());
    TreeRecorder recorder =
        new TreeRecorder(
            git,
            file.getParent(),
            temp,
            notes,
            WorkspaceSecrets.open(temp, () -> Secrets.NONE),
            notice -> {});
    recorder.begin(index, Set.of());
    return recorder;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCheckoutIsReadAgainUnlessItsIndexIsTrusted(boolean trusted) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(5)));
    TreeRecorder recorder = recorder();
    if (trusted) {
      recorder.trustIndex();
    }

    assertThat(git.run("show", recorder.record(true) + ":a").text()).isEqualTo("one");
    assertThat(Files.exists(temp.resolve("reads"))).isEqualTo(!trusted);
  }

  @Test
  void everyKindOfChangeIsSeenAtOnceWithATrustedIndexAndAfterASaveThatFoundNone()
      throws IOException {
    TreeRecorder recorder = recorder();
    recorder.trustIndex();
    Files.writeString(file, "two");
    String edited = recorder.record(true);
    assertThat(git.run("show", edited + ":a").text()).isEqualTo("two");
    assertThat(recorder.record(true)).isEqualTo(edited);

    Files.writeString(file, "six");
    assertThat(git.run("show", recorder.record(true) + ":a").text()).isEqualTo("six");
    assertThat(file.toFile().setExecutable(true)).isTrue();
    assertThat(git.run("ls-tree", recorder.record(true)).text()).startsWith("100755");
    Files.writeString(file.resolveSibling("b"), "new");
    assertThat(git.run("ls-tree", "--name-only", recorder.record(true)).text()).isEqualTo("a\nb");
    Files.delete(file);
    assertThat(git.run("ls-tree", "--name-only", recorder.record(true)).text()).isEqualTo("b");
  }
}
