package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.examples.command.AcpTeammate.Quirk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A real host JVM, with scripted ACP agents as its children, gets SIGKILL in mid-turn. */
@EnabledOnOs(OS.LINUX)
class ResumeAfterKillTest {
  @TempDir Path temporary;
  private final List<ProcessHandle> started = new ArrayList<>();

  @AfterEach
  void endWhatWasStarted() {
    started.forEach(ProcessHandle::destroyForcibly);
  }

  @Test
  void theOrphansAreEndedAndOnlyTheInterruptedTurnIsGivenAgain() throws Exception {
    Sandbox sandbox = Sandbox.in(temporary);
    Process host =
        hostInMidTurn(
            sandbox.arguments("run", "--agent", AcpTeammate.commandLine(Quirk.CLINGS), "Answer"));
    String id =
        Invocation.of(sandbox.arguments("runs", "--json")).json().at("/runs/0/run").asText();
    List<String> resume =
        sandbox.arguments(
            "resume", id, "--json", "--agent", AcpTeammate.commandLine(Quirk.LOOKS_BACK));

    Invocation.of(resume).refused("another host, which is still alive");
    host.destroyForcibly().waitFor();
    List<Long> orphans =
        Files.readAllLines(sandbox.state().resolve("worktrees").resolve(id).resolve("pids"))
            .stream()
            .map(Long::valueOf)
            .toList();
    assertThat(orphans).hasSize(2).allMatch(AcpTeammate::isRunning);

    Invocation run = Invocation.of(resume).ended("completed");

    assertThat(run.turns())
        .containsExactly(
            "orchestrator completed",
            "implementer interrupted",
            "implementer completed",
            "challenger completed",
            "orchestrator completed");
    assertThat(run.json().at("/turns/2/text").asText()).startsWith("Still running: 0. Told: true.");
    assertThat(sandbox.git("show", run.field("branch") + ":answer.txt")).isEqualTo("42");
    assertThat(run.err())
        .containsSubsequence(
            "resumed in iteration 1 of 10, after 1 finished turn",
            "implementer's turn was interrupted",
            "implementer is working")
        .doesNotContain("is planning", "the plan:");
  }

  @Test
  void afterASecondKillWhatTheSecondHostDidIsNotNewsEither() throws Exception {
    Sandbox sandbox = Sandbox.in(temporary);
    String hangs = AcpTeammate.commandLine(Quirk.HANGS_IN_TOOL);
    hostInMidTurn(sandbox.arguments("run", "--agent", hangs, "Answer")).destroyForcibly().waitFor();
    String id =
        Invocation.of(sandbox.arguments("runs", "--json")).json().at("/runs/0/run").asText();
    hostInMidTurn(sandbox.arguments("resume", id, "--agent", hangs)).destroyForcibly().waitFor();

    Invocation run =
        Invocation.of(
                sandbox.arguments("resume", id, "--json", "--agent", AcpTeammate.commandLine()))
            .ended("completed");

    assertThat(run.turns()).filteredOn("implementer interrupted"::equals).hasSize(2);
    assertThat(run.err())
        .containsOnlyOnce("was interrupted")
        .containsOnlyOnce("implementer is working");
  }

  @Test
  void theNextCommandEndsTheReviewersOfAKilledReviewButNotOfALiveOne() throws Exception {
    Sandbox sandbox = Sandbox.in(temporary);
    Files.writeString(sandbox.project().resolve("README"), "Changed.\n");
    Process host =
        hostUntil(
            "ann: tool call 1",
            sandbox.arguments("review", "--reviewer", AcpReviewer.named("ann", "1 cling Reading")));
    List<Long> reviewers = host.descendants().map(ProcessHandle::pid).toList();
    assertThat(Invocation.of(sandbox.arguments("runs")).exit()).isZero();
    host.destroyForcibly().waitFor();
    assertThat(reviewers).isNotEmpty().allMatch(AcpTeammate::isRunning);

    assertThat(Invocation.of(sandbox.arguments("runs")).exit()).isZero();

    assertThat(reviewers).noneMatch(AcpTeammate::isRunning);
    assertThat(sandbox.state().resolve("processes")).isEmptyDirectory();
  }

  private Process hostInMidTurn(List<String> arguments) throws IOException {
    return hostUntil("a long build", arguments);
  }

  private Process hostUntil(String progress, List<String> arguments) throws IOException {
    List<String> words = new ArrayList<>(AcpTeammate.java(MusterCommand.class));
    words.add(1, "-Djava.io.tmpdir=" + temporary);
    words.addAll(arguments);
    Process host = new ProcessBuilder(words).start();
    started.add(host.toHandle());
    // A read from the child does not answer to the test's time limit.
    host.onExit().orTimeout(2, TimeUnit.MINUTES).exceptionally(late -> host.destroyForcibly());
    assertThat(host.errorReader(UTF_8).lines().filter(line -> line.contains(progress)).findFirst())
        .isPresent();
    host.descendants().forEach(started::add);
    return host;
  }
}
