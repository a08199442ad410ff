package dev.muster.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acp.AcpAgent;
import dev.muster.examples.command.AcpTeammate;
import dev.muster.examples.command.Sandbox;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's first example is the text between the two markers. */
class ReadmeExampleTest {
  private final ExecutorService uiExecutor = Executors.newSingleThreadExecutor();
  private final Panel panel = new Panel();

  @AfterEach
  void stopTheUi() {
    uiExecutor.shutdown();
  }

  @Test
  void aTeamFinishesAGoalOnABranch(@TempDir Path temporary) throws Exception {
    Sandbox sandbox = Sandbox.in(temporary);
    Path project = sandbox.project();
    Path state = sandbox.state();
    List<String> agentCommand = AcpTeammate.command();

    // README
    try (Muster muster =
        Muster.builder()
            .project(project)
            .agent(AcpAgent.command(agentCommand)) // such as List.of("opencode", "acp")
            .state(state) // where the worktrees go
            .journal(JdbcJournal.sqlite(state.resolve("journal.db")))
            .build()) {
      Run run = muster.start(Teams.implementAndChallenge(), "Make the failing test pass");
      run.subscribe(uiExecutor, panel::show);
      RunResult result = run.await();
      panel.finish(result.outcome(), result.reason(), result.branch());
    }
    // README

    assertThat(panel.outcome).as(panel.reason).isEqualTo(RunOutcome.COMPLETED);
    assertThat(sandbox.git("show", panel.branch + ":answer.txt")).isEqualTo("42");
    assertThat(panel.ended.get(1, TimeUnit.MINUTES).reason()).isEqualTo(panel.reason);
  }

  private static final class Panel {
    final CompletableFuture<RunEvent.RunEnded> ended = new CompletableFuture<>();
    RunOutcome outcome;
    String reason;
    String branch;

    void show(RunEvent event) {
      if (event instanceof RunEvent.RunEnded last) {
        ended.complete(last);
      }
    }

    void finish(RunOutcome outcome, String reason, Optional<String> branch) {
      this.outcome = outcome;
      this.reason = reason;
      this.branch = branch.orElseThrow();
    }
  }
}
