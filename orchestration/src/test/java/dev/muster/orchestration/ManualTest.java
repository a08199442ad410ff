package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.spi.Agent;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.reflect.domain.FixGoal;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The code that the manual's page on runs quotes. */
class ManualTest {
  @TempDir Path temp;

  @Test
  void aTeamPutsItsWorkOnABranch() {
    TestRepository repository =
        TestRepository.create(temp.resolve("project")).write(".env", "KEY=1\n");
    Path project = repository.root();
    Path state = temp.resolve("state");
    Agent agent =
        new ScriptedTeam()
            .plays("implementer", Script.says("Done.").write("greeting.txt", "hello\n"))
            .agent();

    RunOptions options =
        RunOptions.builder()
            .copy(".env")
            .setup("mkdir -p build")
            .gate(Gate.command("grep -q hello greeting.txt"))
            .maxIterations(3)
            .build();
    try (Muster muster = Muster.builder().project(project).state(state).agent(agent).build()) {
      RunResult result = muster.start(Teams.implementAndChallenge(), "Greet", options).await();

      assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
      assertThat(repository.files(result.branch().orElseThrow()))
          .containsExactly(".gitignore", "README", "greeting.txt");
      assertThat(result.notices()).isEmpty();
      assertThat(muster.runs())
          .singleElement()
          .extracting(RunSummary::outcome)
          .isEqualTo(Optional.of(RunOutcome.COMPLETED));
    }
  }

  @Test
  void chosenFindingsBecomeAGoal() {
    TestRepository repository = TestRepository.create(temp.resolve("project"));
    repository.git("checkout", "-q", "-b", "feature");
    repository.write("db.py", "run('select ' + name)\n").commit("Query");
    Team reviewers =
        Team.builder("Reviewers")
            .mode(Team.Mode.BROADCAST)
            .worker(Member.of("security", "").asReviewer())
            .build();
    ScriptedTeam scripted =
        new ScriptedTeam()
            .says(
                "security",
                "HIGH|db.py:1|Joins input|Bind it|security\nLOW|far.py:9|Odd|Mend|style");
    try (Muster muster =
        Muster.builder()
            .project(repository.root())
            .state(temp.resolve("state"))
            .agent(scripted.agent())
            .build()) {
      ReviewReport report = muster.start(reviewers, "Review").await().teamReview().orElseThrow();

      List<Finding> chosen = report.findings().stream().filter(Finding::anchored).toList();
      RunResult fixed = muster.start(Teams.implementAndChallenge(), FixGoal.of(chosen)).await();

      assertThat(fixed.outcome()).as(fixed.reason()).isEqualTo(RunOutcome.COMPLETED);
      assertThat(scripted.prompt("implementer", 1))
          .contains("HIGH db.py:1", "Joins input", "Bind it")
          .doesNotContain("far.py");
    }
  }

  @Test
  void aTeamOfYourOwnIsJudgedByAScore() {
    Team team =
        Team.builder("Docs")
            .worker(Member.of("writer", "You write the manual.").withDescription("writes"))
            .worker(Member.of("editor", "You check it against the code.").withDescription("checks"))
            .approver("editor")
            .evaluator(Member.of("reader", "You are new to the project.").withoutTools())
            .passScore(0.8)
            .routing("The writer drafts, then the editor checks.")
            .build();

    ScriptedTeam scripted =
        new ScriptedTeam()
            .says(ScriptedTeam.PLAN, "@worker:writer\nDraft.\n@worker:editor\nCheck.")
            .says("writer", "Drafted.")
            .says("editor", ScriptedTeam.COMPLETE)
            .says("reader", "SCORE: 7/10", "SCORE: 8/10");
    TestRepository repository = TestRepository.create(temp.resolve("project"));
    try (Muster muster =
        Muster.builder()
            .project(repository.root())
            .state(temp.resolve("state"))
            .agent(scripted.agent())
            .build()) {
      RunResult result = muster.start(team, "Document it").await();

      assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
      assertThat(result.iterations()).isEqualTo(2);
    }
  }
}
