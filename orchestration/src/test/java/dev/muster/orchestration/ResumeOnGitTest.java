package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.process.internal.Orphans;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The first host loses its journal at a chosen event, which leaves what a crash there would. */
class ResumeOnGitTest extends GitRuns {
  private final CrashingJournal journal = new CrashingJournal();

  private Muster host(Journal handle) {
    return Muster.builder()
        .project(user.root())
        .state(temp.resolve("state"))
        .agent(scripted.agent())
        .sharedJournal(handle)
        .build();
  }

  private RunResult failAt(String event, int n) {
    try (Muster muster = host(journal.failingAt(event, n))) {
      RunResult result = start(muster).await();
      assertThat(result.reason()).contains("the disk is full");
      return result;
    }
  }

  private RunResult resume(RunResult failed) {
    try (Muster muster = host(journal.healthy())) {
      return muster.resume(failed.run(), RunOptions.defaults()).await();
    }
  }

  static Stream<Arguments> crashes() {
    return Sweeps.over(
        arguments("WorkspaceReady", 1),
        arguments("SetupEnded", 1),
        arguments("WorkSaved", 1),
        arguments("TurnEnded", 2),
        arguments("MemberTurnEnded", 2),
        arguments("WorkSaved", 4),
        arguments("RunEnded", 1));
  }

  @ParameterizedTest
  @MethodSource("crashes")
  void theBranchEndsUpTheSameAndHoldsNoCopiedFileOrByProduct(String event, int n) {
    List<String> original = user.files("HEAD");
    user.write("secret.txt", "key");
    options
        .copy("secret.txt")
        .setup("echo x > installed.txt")
        .gate(Gate.command("test -f work.txt"));
    implementerRuns("echo done > work.txt");
    RunResult result = resume(failAt(event, n));
    assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(user.files(branch(result)))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(original.stream(), Stream.of("work.txt")).toList());
    assertThat(user.git("rev-list", "--count", "HEAD.." + branch(result)).strip()).isEqualTo("1");
    assertThat(user.git("worktree", "list").lines()).hasSize(2);
    assertThat(scripted.prompts("implementer")).hasSize(event.equals("TurnEnded") ? 2 : 1);
  }

  @Test
  void aRunInPlaceGoesOnAndItsDiffStillStartsAtTheBeginning() {
    options.inPlace(true);
    implementerRuns("echo done > work.txt");
    assertThat(resume(failAt("MemberTurnEnded", 2)).outcome()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(scripted.prompt("challenger", 1)).contains("+done");
  }

  @Test
  void aTornIndexAndStaleLocksAreMended() throws IOException {
    implementerRuns("echo done > work.txt");
    RunResult failed = failAt("MemberTurnEnded", 2);
    Path scratch = temp.resolve("state/runs/" + failed.run());
    Files.writeString(scratch.resolve("index"), "torn");
    Files.createFile(scratch.resolve("index.lock"));
    Files.createFile(user.root().resolve(".git/refs/heads/" + branch(failed) + ".lock"));
    assertThat(user.files(branch(resume(failed)))).contains("work.txt");
  }

  @Test
  void aCommandThatTheEarlierHostLeftRunningIsEnded() throws Exception {
    RunResult failed = failAt("MemberTurnEnded", 2);
    ProcessBuilder command = new ProcessBuilder("cat");
    command.environment().put(Orphans.markerFor(Path.of(failed.workspace().orElseThrow())), "1");
    Process orphan = command.start();
    try {
      resume(failed);
      assertThat(orphan.isAlive()).isEqualTo(!Files.exists(Path.of("/proc/self")));
    } finally {
      orphan.destroyForcibly();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "worktrees/RUN,is gone; the work that was saved is on the branch muster/",
    "runs/RUN/workspace,is missing"
  })
  void aMissingPartIsNamedAndTheRunStaysResumable(String part, String cause) throws IOException {
    RunResult failed = failAt("MemberTurnEnded", 2);
    Path path = temp.resolve("state").resolve(part.replace("RUN", failed.run()));
    List<Journal.Entry> before = journal.entries(failed.run());
    Files.move(path, temp.resolve("aside"));
    assertThatThrownBy(() -> resume(failed))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining(cause);
    assertThat(journal.entries(failed.run())).isEqualTo(before);
    Files.move(temp.resolve("aside"), path);
    assertThat(resume(failed).outcome()).isEqualTo(RunOutcome.COMPLETED);
  }

  @ParameterizedTest
  @CsvSource({"muster workspace 2,newer version", "muster workspace 1,is damaged"})
  void newerOrCutOffNotesAreRefusedUntouched(String header, String cause) throws IOException {
    RunResult failed = failAt("MemberTurnEnded", 2);
    Path notes =
        Files.writeString(
            temp.resolve("state/runs/" + failed.run() + "/workspace"), header + "\nlink");
    assertThatThrownBy(() -> resume(failed)).hasMessageContaining(cause);
    assertThat(notes).hasContent(header + "\nlink");
  }
}
