package dev.muster.core.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class ProcessTreeTest {
  private static final String QUIET = "</dev/null >/dev/null 2>&1";

  @TempDir Path folder;

  @Test
  void theChildGetsTheFolderAndOnlyTheGivenVariables() throws IOException {
    ProcessTree tree = start("echo \"$A,$HOME,$(pwd -P)\"");

    assertThat(firstLine(tree)).isEqualTo("one,," + folder.toRealPath());
    assertThat(tree.end(Duration.ZERO)).isTrue();
  }

  @Test
  void aChildThatExitsWithinTheGraceIsNotSignalled() throws Exception {
    ProcessTree tree = start("cat; exit 4");
    tree.process().getOutputStream().close();

    assertThat(tree.end(Duration.ofMinutes(10))).isTrue();
    assertThat(tree.process().waitFor()).isEqualTo(4);
  }

  @Test
  void processesThatIgnoreTermAreKilled() throws IOException {
    ProcessTree tree = start("trap '' TERM; sleep 600 & echo $!; wait");
    ProcessHandle grandchild = handle(firstLine(tree));

    assertThat(tree.end(Duration.ZERO)).isTrue();
    assertThat(List.of(grandchild, tree.process().toHandle())).noneMatch(ProcessTree::isRunning);
  }

  /** Each orphan keeps just one of the three signs: the variable, the session or a pipe. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "setsid sh -c 'echo $$; exec sleep 600 " + QUIET + "'",
        "env -i sh -c 'echo $$; exec sleep 600 " + QUIET + "'",
        "env -i setsid sh -c 'echo $$; exec sleep 600'"
      })
  void anOrphanIsEnded(String command) throws Exception {
    ProcessTree tree = start(command + " & read go");
    ProcessHandle orphan = handle(firstLine(tree));
    tree.process().getOutputStream().close();
    tree.process().waitFor();
    assertThat(ProcessTree.isRunning(orphan)).isTrue();

    assertThat(tree.end(Duration.ZERO)).isTrue();
    assertThat(ProcessTree.isRunning(orphan)).isFalse();
  }

  @Test
  void anotherTreeIsLeftAlone() throws IOException {
    ProcessTree other = start("cat");

    assertThat(start("cat").end(Duration.ZERO)).isTrue();
    assertThat(other.process().isAlive()).isTrue();
    assertThat(other.end(Duration.ZERO)).isTrue();
  }

  @Test
  void anInterruptedThreadStillEndsTheTreeAndStaysInterrupted() throws IOException {
    ProcessTree tree = start("cat");
    Thread.currentThread().interrupt();

    boolean ended = tree.end(Duration.ofMillis(20));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(ended).isTrue();
  }

  private ProcessTree start(String script) throws IOException {
    return ProcessTree.start(Path.of("/bin/sh"), List.of("-c", script), folder, Map.of("A", "one"));
  }

  private static String firstLine(ProcessTree tree) throws IOException {
    return tree.process().inputReader(UTF_8).readLine();
  }

  private static ProcessHandle handle(String pid) {
    return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
  }
}
