package dev.muster.examples.command;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.examples.command.AcpTeammate.Quirk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole runs, on real git, real SQLite and scripted ACP agents in child processes. */
class RunCommandTest {
  @TempDir Path temporary;
  private Sandbox sandbox;

  @BeforeEach
  void makeRepository() throws IOException {
    sandbox = Sandbox.in(temporary);
  }

  @AfterEach
  void noProcessIsLeft() {
    assertThat(
            ProcessHandle.current()
                .descendants()
                .flatMap(child -> child.info().commandLine().stream()))
        .isEmpty();
  }

  @Test
  void aCompletedRunLeavesItsWorkOnABranchAndTheCheckoutAlone() throws IOException {
    Files.writeString(sandbox.project().resolve("README"), "Edited.\n");
    Files.writeString(sandbox.project().resolve(".env"), "KEY=1\n");

    Invocation run =
        run(
                "--json",
                "--agent",
                "env A=b " + AcpTeammate.commandLine() + " --flag=x",
                "--model",
                "small",
                "--model",
                "challenger=big",
                "--team",
                "implement-and-challenge",
                "--copy",
                ".env",
                "--setup",
                "test -f .env",
                "--setup",
                "true",
                "--verify",
                "test -f answer.txt",
                "--verify",
                "test -f README",
                "Answer")
            .ended("completed");

    assertThat(run.turns())
        .containsExactly(
            "orchestrator completed",
            "implementer completed",
            "challenger completed",
            "orchestrator completed");
    assertThat(run.json().findValuesAsText("purpose"))
        .containsExactly("plan", "work", "work", "judge");
    assertThat(run.json().at("/turns/1/text").asText()).isEqualTo("Voilà, says the small model.");
    assertThat(run.json().at("/turns/2/text").asText()).startsWith("The big model");
    assertThat(run.json().path("iterations").intValue()).isEqualTo(1);
    assertThat(run.json().at("/notices/0").asText()).contains("uncommitted changes");
    assertThat(run.field("base")).isEqualTo(sandbox.git("rev-parse", "main"));
    assertThat(sandbox.git("diff", "--name-only", "main", run.field("branch")))
        .isEqualTo("answer.txt");
    assertThat(Path.of(run.field("workspace"))).startsWith(sandbox.state());
    assertThat(sandbox.project().resolve("answer.txt")).doesNotExist();
    assertThat(run.err())
        .containsSubsequence(
            "note: you have uncommitted changes",
            "setup 'test -f .env' passed",
            "setup 'true' passed",
            "before any work, check 'test -f answer.txt' failed",
            "iteration 1 of 10",
            "implementer is working",
            "implementer > write answer.txt",
            "check 'test -f answer.txt' passed",
            "check 'test -f README' passed",
            "ended: completed");
  }

  @Test
  void theSummarysCommandsCanBePastedAnywhere() throws IOException {
    Files.writeString(sandbox.project().resolve(".env"), "KEY=1\n");
    Invocation run = run("--agent", AcpTeammate.commandLine(), "--copy", ".env", "Answer");

    assertThat(run.exit()).isZero();
    assertThat(Sandbox.pasteWithProcesses(temporary, run.out())).contains("+42");
    assertThat(sandbox.project().resolve("answer.txt")).hasContent("42");
    assertThat(sandbox.git("worktree", "list")).hasLineCount(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--setup", "--verify"})
  void theSummaryRemovesAWorktreeInWhichACommandLeftFiles(String option) {
    Invocation run = run("--agent", AcpTeammate.commandLine(), option, "touch left.log", "Answer");

    paste(run.out());
    assertThat(sandbox.git("worktree", "list")).hasLineCount(1);
  }

  @Test
  void theSummaryOfAFailedRunForcesNothing() {
    Invocation run = run("--agent", AcpTeammate.commandLine(), "--setup", "false", "Answer");

    assertThat(run.out()).contains("ended: failed", "muster clean").doesNotContain("--force");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--no-radar", "--with-uncommitted"})
  void aRunThatChangedNothingSaysSoAndOffersNoApply(String option) throws IOException {
    Files.writeString(sandbox.project().resolve("README"), "Half done.\n");
    Invocation run = run("--agent", AcpTeammate.commandLine(Quirk.IDLES), option, "Look");

    assertThat(run.out()).contains("Nothing changed.").doesNotContain("muster apply");
    paste(run.out());
    assertThat(sandbox.git("branch", "--format=%(refname:short)")).isEqualTo("main");
  }

  @Test
  void inPlaceThereIsNoBranch() throws IOException {
    Invocation run =
        run("--json", "--in-place", "--agent", AcpTeammate.commandLine(), "Answer")
            .ended("completed");

    assertThat(run.json().required("branch").isNull()).isTrue();
    assertThat(run.field("workspace")).isEqualTo(sandbox.project().toString());
    assertThat(paste(run.err())).isEqualTo("?? answer.txt");
  }

  @Test
  void aMemberWithItsOwnAgentHoldsOutUntilTheLimit() throws IOException {
    Invocation run =
        run(
                "--json",
                "--max",
                "1",
                "--agent",
                AcpTeammate.commandLine(),
                "--agent",
                "challenger=" + AcpTeammate.commandLine(Quirk.REJECTS),
                "Answer")
            .ended("max_iterations");

    assertThat(run.err())
        .containsSubsequence(
            "iteration 1 of 1",
            "sent back to the workers",
            "challenger did not approve",
            "The unfinished work");
  }

  @Test
  void aTeamThatRepeatsItselfStalls() throws IOException {
    Invocation run =
        run("--json", "--agent", AcpTeammate.commandLine(Quirk.REJECTS), "Answer").ended("stalled");

    assertThat(run.field("reason")).contains("no new code", "challenger did not approve");
  }

  @Test
  void anOrchestratorWithNoPlanFailsTheRun() throws IOException {
    Invocation run =
        run("--json", "--agent", AcpTeammate.commandLine(Quirk.NO_PLAN), "Answer").ended("failed");

    assertThat(run.err())
        .contains("the plan gave nobody a task", "no usable assignment", "No change was saved.");
  }

  @Test
  void aSetupCommandIsHeldToItsTimeLimit() throws IOException {
    Invocation run =
        run(
                "--json",
                "--agent",
                "git",
                "--setup",
                "tail -f /dev/null",
                "--setup-timeout",
                "100ms",
                "Answer")
            .ended("failed");

    assertThat(run.field("reason")).contains("timed out after 100");
  }

  @Test
  void aCheckIsHeldToItsTimeLimit() throws IOException {
    Invocation run =
        run(
                "--json",
                "--max",
                "1",
                "--agent",
                AcpTeammate.commandLine(),
                "--verify",
                "tail -f /dev/null",
                "--verify-timeout",
                "100ms",
                "Answer")
            .ended("max_iterations");

    assertThat(run.err())
        .containsSubsequence(
            "iteration 1 of 1", "timed out after 100", "sent back", "ran out of time");
  }

  @ParameterizedTest
  @CsvSource({"HANGS, --idle-timeout", "HANGS_IN_TOOL, --tool-timeout"})
  void aSilentMemberStallsAtItsLimit(Quirk quirk, String option) throws IOException {
    Invocation run =
        run(
                "--json",
                "--max",
                "1",
                "--agent",
                AcpTeammate.commandLine(quirk),
                option,
                "1s",
                "Answer")
            .ended("max_iterations");

    assertThat(run.turns()).contains("implementer stalled");
    assertThat(run.json().at("/turns/1/reason").asText()).contains("1s");
  }

  @Test
  void aDenialIsShownAndReported() throws IOException {
    Invocation run =
        run("--json", "--permissions", "read-only", "--agent", AcpTeammate.commandLine(), "Answer");

    JsonNode denial = run.json().at("/turns/1/denials/0");
    assertThat(denial.path("tool").asText()).isEqualTo("write answer.txt");
    assertThat(denial.path("reason").asText()).contains("read-only");
    assertThat(run.err())
        .contains("implementer was denied 'write answer.txt'", "1 permission request was denied");
    assertThat(run.json().required("changed").booleanValue()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"y, true, yes", "'', false, no (end of input)"})
  void underAskTheInputDecides(String input, boolean written, String echo) throws IOException {
    Invocation run =
        Invocation.of(
            input,
            new CompletableFuture<>(),
            sandbox.arguments(
                "run",
                "--json",
                "--permissions",
                "ask",
                "--agent",
                AcpTeammate.commandLine(),
                "Answer"));

    assertThat(run.err())
        .containsSubsequence(
            "implementer asks permission for: write answer.txt", "Allow? [y/N] " + echo);
    assertThat(Files.exists(Path.of(run.field("workspace"), "answer.txt"))).isEqualTo(written);
  }

  @Test
  void nobodysTextCanSteerTheTerminal() throws IOException {
    Invocation run =
        run(
            "--json",
            "--permissions",
            "ask",
            "--max",
            "1",
            "--agent",
            AcpTeammate.commandLine(Quirk.CONTROLS),
            "--verify",
            "printf 'a\\033]0;b\\007\\rc'; false # \033[2J",
            "Answer" + AcpTeammate.CONTROLS);
    Invocation runs = Invocation.of(sandbox.arguments("runs"));

    assertThat(run.out() + run.err() + runs.out())
        .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]");
    assertThat(run.json().at("/turns/1/text").asText()).endsWith(AcpTeammate.CONTROLS);
  }

  @Test
  void aGoalIsOnlyText() throws IOException {
    String file = "@" + Files.writeString(temporary.resolve("arguments"), "--frobnicate");
    for (String goal : List.of(file, "${sys:user.home} costs 100%n", "runs", "--help")) {
      run("--agent", "git", "--setup", "false", "--", goal);
    }
    run("--agent", "git", "--setup", "false", file);

    assertThat(Invocation.of(sandbox.arguments("runs", "--json")).json().findValuesAsText("goal"))
        .containsExactly(file, "--help", "runs", "${sys:user.home} costs 100%n", file);
  }

  @ParameterizedTest
  @CsvSource({
    "--max-tokens 150 --no-max, 150 tokens, 2",
    "--max-cost 1.50, $1.5, 2",
    "--turn-tokens 50, 50 tokens, 1",
    "--turn-cost 0.5, $0.5, 1"
  })
  void spendingEndsTheRunAndKeepsItsWork(String options, String limit, int turns)
      throws IOException {
    List<String> arguments = new ArrayList<>(List.of(options.split(" ", -1)));
    arguments.addAll(List.of("--json", "--agent", AcpTeammate.commandLine(Quirk.SPENDS), "Answer"));

    Invocation run = run(arguments.toArray(String[]::new)).ended("budget_exhausted");

    assertThat(run.field("reason")).contains(limit);
    assertThat(run.turns()).hasSize(turns);
    assertThat(run.json().path("changed").booleanValue()).isEqualTo(turns == 2);
    assertThat(run.err()).doesNotContain("of " + Integer.MAX_VALUE);
  }

  @ParameterizedTest
  @CsvSource({"--max-time", "--turn-time"})
  void timeEndsARunThatHangs(String option) throws IOException {
    Invocation run =
        run("--json", option, "300ms", "--agent", AcpTeammate.commandLine(Quirk.HANGS), "Answer")
            .ended("budget_exhausted");

    assertThat(run.field("reason")).contains("300");
  }

  @Test
  void aRetryAndALoopWarningAreShownOnceAsTheyHappen() throws IOException {
    Invocation run =
        run(
                "--json",
                "--agent",
                AcpTeammate.commandLine(Quirk.RATE_LIMITED, Quirk.REPEATS),
                "Answer")
            .ended("completed");

    assertThat(run.err())
        .containsSubsequence(
            "implementer tries again in 0:02",
            "Slow down",
            "is repeating the same tool calls",
            "implementer says")
        .containsOnlyOnce("is repeating the same tool calls");
  }

  @Test
  void aStopBeforeTheStartCreatesNothing() throws IOException {
    Invocation run =
        Invocation.of(
                "",
                completedFuture(null),
                sandbox.arguments("run", "--json", "--agent", "git", "Answer"))
            .ended("cancelled");

    assertThat(run.json().required("run").isNull()).isTrue();
    assertThat(sandbox.state()).doesNotExist();
  }

  private Invocation run(String... arguments) {
    return Invocation.of(sandbox.arguments("run", arguments));
  }

  /** Runs the commands of a summary in a shell, outside the project. */
  private String paste(String summary) {
    return Sandbox.paste(temporary, summary);
  }
}
