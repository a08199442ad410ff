package dev.muster.orchestration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.process.internal.ProcessTree;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.internal.CommandGate;
import dev.muster.orchestration.gate.internal.RunningCheck;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copying, setup commands and gates, with a real shell. */
@DisabledOnOs(OS.WINDOWS)
class CommandsTest extends GitRuns {
  @Test
  void byProductsAreLeftOutUntilAMemberChangesThem() {
    options.setup("mkdir deps; touch deps/x config").gate(Gate.command("echo $$ > report"));
    implementerRuns("echo on > config; touch menu");
    assertThat(user.files(branch(complete())))
        .containsExactly(".gitignore", "README", "config", "menu");
  }

  @Test
  void privateVariablesReachNeitherSetupNorGates() {
    String check = "test -z \"$HOME\" && test -n \"$PATH\"";
    options.setup(check).gate(Gate.command(check));
    try (Muster muster = builder(user.root()).privateVariables(List.of("HOME")).build()) {
      RunResult result = start(muster).await();

      assertThat(System.getenv()).containsKey("HOME");
      assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
    }
  }

  @Test
  void aCommandsChangeToATrackedFileGetsItsOwnCommit() {
    options.gate(Gate.command("echo tidy > README"));
    assertThat(user.git("log", "--format=%s", "main.." + branch(complete())))
        .isEqualTo("Keep the changes made by a check");
  }

  @Test
  void globsAreCopiedBeforeSetupAndOneThatMatchesNothingIsNamed() {
    user.write("a/b/local.log", "x");
    options.copy("**/*.log").copy("nothing").setup("test -f a/b/local.log");
    assertThat(complete().notices())
        .singleElement()
        .asString()
        .contains("nothing was copied for 'nothing'");
  }

  @Test
  void aCopyThatFailsLeavesNoBranchAndNoWorktree() {
    user.shell("rm README; mkdir README; touch README/key");
    options.copy("README/key");
    RunResult result = run(user.root());
    assertThat(result.reason()).contains("the workspace could not be made", "README");
    assertThat(user.git("branch", "--list", "muster/*")).isEmpty();
    assertThat(user.git("worktree", "list")).hasLineCount(1);
  }

  @Test
  void aFailedSetupEndsTheRunBeforeAnyTurn() {
    options.setup("echo no such package >&2; exit 3").setup("touch second");
    RunResult result = run(user.root());
    assertThat(result.outcome()).isEqualTo(RunOutcome.FAILED);
    assertThat(result.reason()).endsWith("exited with code 3:\nno such package");
    assertThat(workspace(result).root().resolve("second")).doesNotExist();
    assertThat(scripted.order()).isEmpty();
  }

  @Test
  void theEndOfAGatesOutputGoesBackToTheWorkers() {
    options.gate(Gate.command("test -f tried && seq 50000; test -f menu"));
    scripted.plays("implementer", shell("touch tried"), shell("touch menu"));
    assertThat(complete().iterations()).isEqualTo(2);
    assertThat(scripted.prompt("implementer", 2))
        .contains("After iteration 1", "exited with code 1", "49999\n50000")
        .hasSizeLessThan(12_000);
  }

  /** A command that starts a child, tells its id through a pipe, and waits for ever. */
  private String endless() {
    new TestRepository(temp).shell("mkfifo child");
    return "echo started; tail -f /dev/null & echo $! > '" + temp.resolve("child") + "'; wait";
  }

  private ProcessHandle awaitChild() throws IOException {
    try (InputStream pipe = Files.newInputStream(temp.resolve("child"));
        var lines = new Scanner(pipe, UTF_8)) {
      return ProcessHandle.of(lines.nextLong()).orElseThrow();
    }
  }

  @Test
  void theTimeLimitEndsAGatesProcessesAndKeepsItsOutput() throws Exception {
    VirtualScheduler time = new VirtualScheduler();
    CompletableFuture<Thread> checking = new CompletableFuture<>();
    Engine.Builder parts = new Engine.Builder();
    parts.scheduler(time);
    parts.executor(
        task -> {
          Thread thread = new Thread(task);
          checking.complete(thread);
          thread.start();
        });
    String command = endless();
    try (Engine engine = parts.start()) {
      RunningCheck check =
          new RunningCheck(
              engine,
              Duration.ofMinutes(10),
              () -> completedFuture(CommandGate.run(command, temp, Set.of())));
      ProcessHandle child = awaitChild();
      time.advance(Duration.ofMinutes(10));
      checking.get().join();
      assertThat(time.await(check.result()))
          .isEqualTo(
              CheckResult.fail("timed out after 10m")
                  .withOutput("started")
                  .withTrouble(CheckResult.Trouble.TIMED_OUT));
      assertThat(ProcessTree.isRunning(child)).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource({"setup, cancel", "gate, cancel", "setup, close", "gate, close"})
  void stoppingARunEndsItsCommandAndLeavesNoThread(String kind, String how) throws IOException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    if (kind.equals("setup")) {
      options.setup(endless());
    } else {
      options.gate(Gate.command(endless()));
    }
    Run run;
    ProcessHandle child;
    try (Muster muster = muster(user.root())) {
      run = start(muster);
      child = awaitChild();
      if (how.equals("cancel")) {
        run.cancel();
        run.await();
        assertThat(ProcessTree.isRunning(child)).isFalse();
      }
    }
    assertThat(ProcessTree.isRunning(child)).isFalse();
    assertThat(run.await().outcome()).isEqualTo(RunOutcome.CANCELLED);
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().startsWith("muster"))
        .isSubsetOf(before);
  }

  @Test
  void whatSetupLeftIgnoredStaysOffTheBranchWhenAMemberRewritesTheIgnoreFile() {
    user.write(".gitignore", ".npmrc\nnode_modules/\n*.log\n").commit("Ignore");
    options.setup(
        "echo token > .npmrc; mkdir -p node_modules/a logs; echo x > node_modules/a/i.js; echo x > logs/a.log");
    implementerRuns("echo target > .gitignore; echo mine > logs/README");
    RunResult result = complete();
    assertThat(user.git("diff", "--name-only", "HEAD", branch(result)).lines())
        .containsExactly(".gitignore", "logs/README");
    assertThat(result.notices()).anyMatch(notice -> notice.contains("are ignored no longer"));
  }

  @Test
  void aCommandsTextStaysOutOfTheCommitMessages() {
    user.write("lock.txt", "old").commit("Lock");
    options.setup("TOKEN=s3cret; echo new > lock.txt");
    assertThat(user.git("log", "--format=%B", "HEAD.." + branch(complete())).strip())
        .isEqualTo("Keep the changes made by a setup command");
  }

  @Test
  void codeThatACheckChangedMustPassEveryCheckAgain() {
    options
        .maxIterations(1)
        .gate(Gate.command("grep -q good new.txt"))
        .gate(Gate.command("test ! -f new.txt || echo broken > new.txt"));
    implementerRuns("echo good > new.txt");
    RunResult result = run(user.root());
    assertThat(result.outcome()).isEqualTo(RunOutcome.MAX_ITERATIONS);
    assertThat(result.reason()).contains("the check 'grep -q good new.txt' did not pass");
    assertThat(result.notices()).anyMatch(notice -> notice.startsWith("a check changed files"));
  }

  @Test
  void aCheckWhoseProgramIsMissingIsNoticedOnce() {
    options.gate(Gate.command("no-such-program test")).maxIterations(1);
    implementerRuns("touch menu");

    assertThat(run(user.root()).notices())
        .containsExactly(
            "the check 'no-such-program test' exited with code 127, as a shell does for a program that it cannot find or run");
  }
}
