package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    command("resume", run.field("run"), "--agent", agent, "--from", "1", "--comment", "a:1:Why?")
        .refused("which --from takes back");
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
  void aTeamsProblemsAreShownAndAModelThatTheAgentLacksHasAWayThrough() throws IOException {
    Path squad = Files.createDirectories(sandbox.project().resolve(".squad"));
    Files.writeString(
        squad.resolve("team.md"),
        "# Crew\nmode: broadcast\n## Members\n| Name | Model |\n|---|---|\n| Ada | opus |\n");
    Function<String, Invocation> run =
        option ->
            command(
                "run",
                "--json",
                "--agent",
                AcpTeammate.commandLine(),
                "--user-file",
                temporary.resolve("teams.json").toString(),
                "--team",
                "crew",
                option,
                "Go");

    assertThat(run.apply("--").ended("failed").err())
        .contains(
            "problem: .squad/team.md: Ada has no charter",
            "it offers usual, big, small",
            "--no-team-models");
    run.apply("--no-team-models").ended("completed");

    Files.writeString(squad.resolve("muster.json"), "{");
    run.apply("--").refused(".squad/muster.json: there is no team: it is not valid JSON");
  }

  @Test
  void onlyAMemberThatTakesTurnsNeedsAnAgent() throws IOException {
    Path file = Files.createDirectories(sandbox.project().resolve(".squad")).resolve("team.md");
    String team = "# Crew\nmode: %s\n## Members\n| Name |\n|---|\n| Ada |\n";
    String[] words = {
      "--json",
      "--agent",
      "Ada=" + AcpTeammate.commandLine(),
      "--user-file",
      temporary.resolve("teams.json").toString(),
      "--team",
      "crew",
      "Go"
    };

    Files.writeString(file, team.formatted("orchestrator"));
    command("run", words).refused("add --agent orchestrator=CMD");

    Files.writeString(file, team.formatted("broadcast"));
    assertThat(command("run", words).ended("completed").turns()).containsExactly("Ada completed");
  }

  @ParameterizedTest
  @CsvSource({"NO_FINDINGS, 0", "HIGH|x.py:1|Runs input|Parse it|security, 1", "Fine I think., 3"})
  void aTeamOfReviewersExitsAsAReviewDoes(String answer, int exit) throws IOException {
    Path folder = Files.createDirectories(sandbox.project().resolve(".squad/agents/ada"));
    Files.writeString(folder.resolve("charter.md"), "Report your findings as a code review.");
    Files.writeString(
        sandbox.project().resolve(".squad/team.md"),
        "# Crew\nmode: broadcast\n## Members\n| Name |\n|---|\n| Ada |\n");
    Files.writeString(sandbox.project().resolve("x.py"), "eval(input())\n");

    Invocation run =
        command(
            "run",
            "--json",
            "--in-place",
            "--agent",
            AcpReviewer.named("Ada", "0 end_turn " + answer),
            "--user-file",
            temporary.resolve("teams.json").toString(),
            "--team",
            "crew",
            "Review");

    assertThat(run.exit()).as(run.err()).isEqualTo(exit);
    assertThat(run.json().required("review").required("reviewers")).hasSize(1);
  }

  @Test
  void aReviewsFindingsAreAGoal() throws IOException {
    Path answer =
        Files.writeString(temporary.resolve("ann.txt"), "HIGH|x.py:1|Runs input|Parse it|io");
    String report =
        Files.writeString(
                temporary.resolve("review.json"),
                Invocation.of(List.of("findings", "--json", answer.toString())).out())
            .toString();
    String agent = AcpTeammate.commandLine();

    command("run", "--agent", agent, "--fix", report, "Go").refused("takes the place of the goal");
    assertThat(command("run", "--json", "--agent", agent, "--fix", report).ended("completed").err())
        .contains("goal: Fix the finding");
    Path dismissed =
        Files.writeString(
            temporary.resolve("again.json"),
            Invocation.of(List.of("findings", "--json", "--dismissed", report, answer.toString()))
                .out());
    command("run", "--agent", agent, "--fix", dismissed.toString()).refused("no finding to fix");
  }

  @Test
  void badChoicesAreRefused() {
    command("run", "--agent", "git", "--team", "pr-review-squad", "--base", "nowhere", "Go")
        .refused("names no commit");
    command("run", "--agent", "git", "--worktrees", "some", "Go")
        .refused("choose from shared, orchestrator-isolated");
    command("run", "--agent", "git", "--team", "pr-review-squad", "--in-place", "Go")
        .refused("cannot be fully-isolated");
    command("run", "--agent", "git", "--reviewer", "git", "Go")
        .refused("--reviewer takes NAME=CMD");
    command("run", "--agent", "git", "--reviewer", "ann=git", "--quorum", "2", "Go")
        .refused("the quorum is 2 but the panel has 1");
    command("run", "--agent", "git", "--quorum", "1", "Go").refused("--quorum is for a panel");
    command("clean", "nothing").refused("there is no run 'nothing'");
  }
}
