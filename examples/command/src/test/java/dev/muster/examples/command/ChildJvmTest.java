package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.examples.command.AcpTeammate.Quirk;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a process of its own can show: signals, the environment and the real streams. */
class ChildJvmTest {
  @TempDir Path temporary;
  private Sandbox sandbox;
  private Process process;

  @BeforeEach
  void makeRepository() throws IOException {
    sandbox = Sandbox.in(temporary);
  }

  @AfterEach
  void endTheChild() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  @Test
  void aSignalCancelsTheRunSavesItsWorkAndLeavesNoProcess() throws Exception {
    start(
        Map.of(),
        sandbox.arguments(
            "run", "--json", "--agent", AcpTeammate.commandLine(Quirk.HANGS_IN_TOOL), "Answer"));
    BufferedReader progress = process.errorReader(UTF_8);
    assertThat(progress.lines().filter(line -> line.contains("a long build")).findFirst())
        .isPresent();
    List<ProcessHandle> agents = process.descendants().toList();

    // Process.destroy would also close the streams.
    process.toHandle().destroy();

    Invocation run = finish().ended("cancelled");
    assertThat(run.turns()).containsExactly("orchestrator completed", "implementer aborted");
    assertThat(sandbox.git("show", run.field("branch") + ":answer.txt")).isEqualTo("42");
    assertThat(run.err()).contains("ended: cancelled", "answer.txt  +1 -0", "muster apply");
    assertThat(agents).hasSize(2).noneMatch(ProcessHandle::isAlive);
    assertThat(temporary.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void inTheCLocaleTheJsonIsUtf8AndTheStateGoesToTheUsersStateDirectory() throws Exception {
    start(
        Map.of("LC_ALL", "C", "XDG_STATE_HOME", sandbox.state().toString()),
        List.of("run", "--json", "--agent", AcpTeammate.commandLine(), "Answer"));

    Invocation run = finish().ended("completed");
    assertThat(run.out()).contains("Voilà");
    assertThat(sandbox.state().resolve("muster"))
        .isDirectoryRecursivelyContaining("glob:**/journal.db");
  }

  @Test
  void theDemoCompletesWhateverTheUsersGitSettingsAndLeavesTheirProjectAlone() throws Exception {
    Path hooks = Files.createDirectory(temporary.resolve("hooks"));
    for (String hook : List.of("pre-commit", "post-checkout", "reference-transaction")) {
      assertThat(
              Files.writeString(hooks.resolve(hook), "#!/bin/sh\nexit 1\n")
                  .toFile()
                  .setExecutable(true))
          .isTrue();
    }
    Path settings =
        Files.writeString(
            temporary.resolve("gitconfig"),
            """
            [user]
            useConfigOnly = true
            [commit]
            gpgsign = true
            [gpg]
            program = false
            [core]
            autocrlf = true
            hooksPath = %s
            """
                .formatted(hooks));
    start(
        Map.of(
            "GIT_CONFIG_GLOBAL",
            settings.toString(),
            "GIT_DIR",
            sandbox.project().resolve(".git").toString()),
        sandbox.arguments("demo", "--json"));

    Invocation demo = finish().ended("completed");
    assertThat(demo.json().path("iterations").intValue()).isEqualTo(3);
    assertThat(demo.err())
        .containsSubsequence(
            "scripted",
            demo.field("project"),
            "check 'sh check.sh' failed",
            "check 'sh check.sh' passed",
            "on a clean checkout without the edits to check.sh failed",
            "1900: expected common, got leap",
            "sent back to the workers",
            "iteration 2",
            "Rejected",
            "sent back to the workers",
            "iteration 3",
            "check 'sh check.sh' passed",
            "on a clean checkout without the edits to check.sh passed",
            "Approved",
            "second act",
            "author and illustrator collide",
            "I moved my part",
            "merged the work of author",
            "merged the work of illustrator",
            "check 'review panel' passed",
            "+++ b/leap.sh",
            "passed on a clean checkout",
            "muster apply " + demo.field("run"));
    assertThat(demo.err()).contains("illustrator is told: Your").doesNotContain("conflicts");
    assertThat(demo.json().path("secondAct").path("outcome").textValue()).isEqualTo("completed");
    Sandbox kept = new Sandbox(Path.of(demo.field("project")), sandbox.state());
    assertThat(kept.git("rev-list", "--count", "main.." + demo.field("branch"))).isEqualTo("3");
    assertThat(Invocation.of(kept.arguments("runs")).out()).contains(demo.field("run"));
    assertThat(Sandbox.paste(temporary, demo.err())).contains("+++ b/leap.sh", "Applied in");
    assertThat(DemoProject.run(kept.project(), "sh", "leap.sh", "2000")).isEqualTo("leap");
    assertThat(sandbox.git("for-each-ref", "--format=%(refname)")).isEqualTo("refs/heads/main");
    assertThat(sandbox.git("status", "--porcelain")).isEmpty();
  }

  private void start(Map<String, String> variables, List<String> arguments) throws IOException {
    List<String> words = new ArrayList<>(AcpTeammate.java(MusterCommand.class));
    words.add(1, "-Djava.io.tmpdir=" + Files.createDirectory(temporary.resolve("tmp")));
    words.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .directory(sandbox.project().toFile())
            .redirectOutput(temporary.resolve("out").toFile());
    builder.environment().putAll(variables);
    process = builder.start();
    // A read from the child does not answer to the test's time limit.
    process
        .onExit()
        .orTimeout(2, TimeUnit.MINUTES)
        .exceptionally(late -> process.destroyForcibly());
  }

  private Invocation finish() throws Exception {
    String err = process.errorReader(UTF_8).lines().collect(joining("\n"));
    return new Invocation(process.waitFor(), Files.readString(temporary.resolve("out")), err);
  }
}
