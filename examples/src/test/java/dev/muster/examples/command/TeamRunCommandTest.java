package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TeamRunCommandTest {
  @TempDir Path temporary;
  private Sandbox sandbox;

  @BeforeEach
  void makeRepository() throws IOException {
    sandbox = Sandbox.in(temporary);
  }

  private Invocation command(String name, String... rest) {
    return Invocation.of(sandbox.arguments(name, rest));
  }

  @Test
  void aRunIsIsolatedRewoundAndCleaned() throws IOException {
    String agent = AcpTeammate.commandLine();
    Invocation run =
        command("run", "--json", "--agent", agent, "--worktrees", "fully-isolated", "Answer")
            .ended("completed");
    assertThat(run.json().required("worktrees")).hasSize(2);
    assertThat(run.err()).contains("merged the work of implementer");

    command("resume", run.field("run"), "--agent", agent, "--from", "2")
        .refused("it has no iteration 2");
    command("resume", run.field("run"), "--agent", agent, "--instruction", "Again")
        .refused("goes with --from");
    Invocation again =
        command(
                "resume",
                run.field("run"),
                "--json",
                "--agent",
                agent,
                "--from",
                "1",
                "--instruction",
                "Again")
            .ended("completed");
    assertThat(again.turns()).isEqualTo(run.turns());
    assertThat(again.err()).contains("rewound to the start of iteration 1");
    assertThat(sandbox.git("ls-tree", "--name-only", run.field("branch"))).contains("answer.txt");

    assertThat(command("clean").out())
        .contains(
            "removed " + run.field("workspace"),
            "kept    " + run.field("branch") + ": it has work");
  }

  @Test
  void badChoicesAreRefused() {
    command("run", "--agent", "git", "--worktrees", "some", "Go")
        .refused("choose from shared, orchestrator-isolated");
    command("run", "--agent", "git", "--team", "pr-review-squad", "--in-place", "Go")
        .refused("cannot be fully-isolated");
    command("run", "--agent", "git", "--reviewer", "git", "Go")
        .refused("--reviewer takes NAME=CMD");
    command("clean", "nothing").refused("there is no run 'nothing'");
  }
}
