package dev.muster.core.process.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class ShellTest {
  @TempDir Path folder;

  @Test
  void bothStreamsComeInOrderWithTheExitCodeAndNoColours() throws IOException {
    Shell.Result result =
        Shell.run("cat; echo a; printf '\\033[31mb\\033[0m\\n' >&2; exit 3", folder, Set.of());

    assertThat(result).isEqualTo(new Shell.Result(OptionalInt.of(3), "a\nb\n", false));
  }

  @Test
  void aSyntaxErrorIsReported() throws IOException {
    Shell.Result result = Shell.run("if then", folder, Set.of());

    assertThat(result.exitCode()).isNotEqualTo(OptionalInt.of(0));
    assertThat(result.output()).containsIgnoringCase("syntax error");
  }

  @Test
  void onlyTheEndOfLongOutputIsKept() throws IOException {
    assertThat(Shell.run("seq 200000", folder, Set.of()).output())
        .startsWith("[earlier output left out]\n")
        .endsWith("\n199999\n200000\n")
        .hasSizeLessThan(17_000);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aBackgroundChildIsNotWaitedForAndIsEnded() throws IOException {
    Shell.Result result = Shell.run("sleep 600 & echo $!", folder, Set.of());

    assertThat(result.exitCode()).hasValue(0);
    assertThat(running(result.output())).isEmpty();
  }

  @Test
  void anInterruptEndsTheCommandAndKeepsItsOutput() throws Exception {
    Shell.run("mkfifo started", folder, Set.of());
    FutureTask<Shell.Result> run =
        new FutureTask<>(
            () -> Shell.run("sleep 600 & echo $!; echo > started; wait", folder, Set.of()));
    Thread thread = new Thread(run);
    thread.start();
    assertThat(Files.readString(folder.resolve("started"))).isEqualTo("\n");

    thread.interrupt();

    assertThat(run.get().exitCode()).isEmpty();
    assertThat(running(run.get().output())).isEmpty();
  }

  private static Optional<ProcessHandle> running(String pid) {
    return ProcessHandle.of(Long.parseLong(pid.strip())).filter(ProcessTree::isRunning);
  }
}
