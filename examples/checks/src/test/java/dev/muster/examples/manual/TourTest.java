package dev.muster.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.convergence.Radar;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.review.Change;
import dev.muster.review.ReviewOptions;
import dev.muster.review.ReviewPanel;
import dev.muster.review.Reviewer;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The code of docs/tour.md. Every agent here is scripted; git and the files are real. */
class TourTest {
  private SampleProject sandbox;
  private Path project;
  private Path state;

  @BeforeEach
  void aRepositoryWithOneCommit(@TempDir Path temporary) throws IOException {
    sandbox = SampleProject.in(temporary);
    project = sandbox.project();
    state = sandbox.state();
  }

  @Test
  void aTeam() throws IOException {
    String plan = "@worker:implementer\nWrite hello.txt.\n@worker:challenger\nCheck it.";
    Script approval = Script.says("[[GROUP_REFLECT_COMPLETE]]");
    Script work = Script.says("Written.").write("hello.txt", "hello\n");
    RunOptions options =
        RunOptions.builder()
            .agent("orchestrator", ScriptedAgent.of(Script.says(plan), approval))
            .agent("implementer", ScriptedAgent.of(work))
            .agent("challenger", ScriptedAgent.of(approval))
            .gate(Gate.command("git grep -q hello"))
            .build();

    try (Muster muster = Muster.builder().project(project).state(state).build()) {
      RunResult result = muster.start(Teams.implementAndChallenge(), "Greet", options).await();
      assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
      assertThat(result.branch().orElseThrow()).startsWith("muster/greet-");
      assertThat(project.resolve("hello.txt")).doesNotExist();

      assertThat(muster.change(result.run()).patch().text()).contains("+hello");
      muster.apply(muster.planApply(result.run()));
      assertThat(project.resolve("hello.txt")).hasContent("hello");

      assertThat(sandbox.git("show", result.branch().orElseThrow() + ":hello.txt"))
          .isEqualTo("hello");
    }
  }

  @Test
  void aSession() {
    Agent agent = ScriptedAgent.of(Script.says("Half an ans").fail("the connection was lost"));

    try (Sessions sessions = Sessions.builder().build()) {
      Session session =
          sessions.open(SessionOptions.builder("chat", agent, project).build()).join();
      TurnResult turn = session.send("Explain the parser").join();
      assertThat(turn.outcome()).isEqualTo(TurnOutcome.FAILED);
      assertThat(turn.reason()).contains("the connection was lost");
      assertThat(turn.text()).isEqualTo("Half an ans");
    }
  }

  @Test
  void aCheckpoint() throws IOException {
    try (Checkpoints checkpoints =
        Checkpoints.builder().store(state.resolve("snapshots")).build()) {
      String id = checkpoints.take(project).join().id();
      Files.delete(project.resolve("README"));

      RewindPlan plan = checkpoints.plan(id).join(); // changes nothing yet
      checkpoints.apply(plan).join();
      assertThat(project.resolve("README")).hasContent("A project.");
    }
  }

  @Test
  void theRadar() throws IOException {
    Path otherWorktree = project.resolveSibling("other");
    sandbox.git("worktree", "add", "--quiet", otherWorktree.toString());

    Files.writeString(project.resolve("README"), "Ours.\n");
    Files.writeString(otherWorktree.resolve("README"), "Theirs.\n");

    try (Radar radar = Radar.builder(project).allWorktrees().build()) {
      Collision collision = radar.scan().join().collisions().get(0);
      assertThat(collision.severity()).isEqualTo(CollisionSeverity.HOT);
      assertThat(collision.files().get(0).path()).isEqualTo("README");
    }
  }

  @Test
  void aReview() throws IOException {
    Files.writeString(project.resolve("app.py"), "eval(input())\n");
    String finding = "HIGH|app.py:1|The input is run as code|Parse it|security";
    ReviewOptions options =
        ReviewOptions.builder()
            .reviewer(Reviewer.of("security", ScriptedAgent.of(Script.says(finding))))
            .reviewer(Reviewer.of("tests", ScriptedAgent.of(Script.empty().fail("no quota"))))
            .build();

    try (ReviewPanel panel = ReviewPanel.builder().build()) {
      ReviewReport report = panel.start(Change.uncommitted(project), options).await();
      assertThat(report.verdict()).isEqualTo(Verdict.CHANGES_REQUESTED);
      assertThat(report.okCount()).isEqualTo(1);
    }
  }
}
