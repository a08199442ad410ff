package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest extends GitRuns {
  private void assertRefused(String cause, Runnable attempt) {
    Map<String, String> before = new TestRepository(temp).contents();
    assertThatThrownBy(attempt::run)
        .isInstanceOfAny(IllegalArgumentException.class, MusterException.class)
        .message()
        .contains(cause)
        .hasLineCount(1);
    assertThat(new TestRepository(temp).contents()).isEqualTo(before);
    assertThat(temp.resolve("state")).doesNotExist();
    assertThat(scripted.agent().opened()).isEmpty();
  }

  private void assertRefused(String cause, String goal, UnaryOperator<RunOptions.Builder> setting) {
    try (Muster muster = muster(user.root())) {
      assertRefused(
          cause,
          () ->
              muster.start(
                  Teams.implementAndChallenge(),
                  goal,
                  setting.apply(RunOptions.builder()).build()));
      assertThat(muster.runs()).isEmpty();
    }
  }

  @Test
  void aProjectThatCannotBeWorkedOn() throws IOException {
    Path plain = Files.createDirectory(temp.resolve("plain"));
    Path unborn = TestRepository.empty(temp.resolve("unborn")).root();
    Path bare = TestRepository.empty(temp.resolve("bare"), "--bare").root();
    assertRefused("is not a git repository", () -> run(plain));
    assertRefused("has no commit yet", () -> run(unborn));
    assertRefused("with a work tree", () -> run(bare));
    assertRefused("does not exist", () -> run(temp.resolve("missing")));
    assertRefused("is not a folder", () -> run(user.root().resolve("README")));
    user.git("branch", "muster");
    assertRefused("a branch named 'muster'", () -> run(user.root()));
  }

  @ParameterizedTest
  @CsvSource({"state, inside the work tree", "README, is a file"})
  void aStateFolderInTheWay(String state, String cause) {
    try (Muster muster =
        Muster.builder()
            .project(user.root())
            .state(user.root().resolve(state))
            .agent(scripted.agent())
            .build()) {
      assertRefused(cause, () -> start(muster));
    }
  }

  @Test
  void aGoalOrOptionThatCannotWork() {
    assertRefused("the goal is empty", "", same -> same);
    assertRefused("the goal is empty", " \n\u00a0\u200b", same -> same);
    assertRefused("the limit is 100000", "x".repeat(100_001), same -> same);
    assertRefused("iteration limit", "Go", run -> run.maxIterations(0));
    assertRefused("unknown member 'a b'", "Go", run -> run.agent("a\nb", scripted.agent()));
    assertRefused(
        "has: orchestrator, implementer, challenger", "Go", run -> run.model("tester", "large"));
    assertRefused("inside the project", "Go", run -> run.copy("../.env"));
    assertRefused("the command", "Go", run -> run.setup(" "));
    assertRefused("time limit", "Go", run -> run.gate(Gate.command("true", Duration.ZERO)));
    assertRefused("permission handler", "Go", run -> run.permissions(PermissionPolicy.ASK));
  }

  @Test
  void aTeamThatCannotWork() {
    Member dev = Member.of("dev", "");
    assertRefused("has 0 workers", () -> Team.builder("t").build());
    assertRefused(
        "two members are named",
        () -> Team.builder("t").worker(dev).worker(Member.of("DEV", "")).build());
    assertRefused(
        "approver 'q a' is not a worker",
        () -> Team.builder("t").worker(dev).approver("q\na").build());
    assertRefused("pass score", () -> Team.builder("t").worker(dev).passScore(9).build());
  }

  @Test
  void aMemberWithNoAgent() {
    options.agent("orchestrator", scripted.agent());
    try (Muster muster =
        Muster.builder().project(user.root()).state(temp.resolve("state")).build()) {
      assertRefused("'implementer' has no agent", () -> start(muster));
    }
  }

  @Test
  void aMissingAgentProgram() {
    Agent missing =
        new Agent() {
          @Override
          public AgentSession open(AgentContext context) {
            return scripted.agent().open(context);
          }

          @Override
          public void check() {
            throw new MusterException("acme was not found on PATH");
          }
        };
    assertRefused("acme was not found", "Go", run -> run.agent("challenger", missing));
  }
}
