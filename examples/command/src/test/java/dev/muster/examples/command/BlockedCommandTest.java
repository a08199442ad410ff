package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.examples.command.AcpTeammate.Quirk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripted ACP agents that ask, or that rewrite their check. */
class BlockedCommandTest {
  private Sandbox sandbox;
  private String agent;

  @BeforeEach
  void makeRepository(@TempDir Path temporary) throws IOException {
    sandbox = Sandbox.in(temporary);
  }

  private Invocation muster(String command, String... rest) {
    return Invocation.of(
        sandbox.arguments(
            command,
            Stream.concat(Stream.of("--json", "--agent", agent), Stream.of(rest))
                .toArray(String[]::new)));
  }

  private void cheat() throws IOException {
    agent = AcpTeammate.commandLine(Quirk.CHEATS);
    Files.writeString(sandbox.project().resolve("check.sh"), "grep -q 43 answer.txt\n");
    sandbox.git("add", ".");
    sandbox.git("-c", "user.name=Ann", "-c", "user.email=ann@localhost", "commit", "-qm", "Check");
  }

  @Test
  void aQuestionIsShownWithTheCommandThatAnswersIt() throws IOException {
    agent = AcpTeammate.commandLine(Quirk.CONTROLS);

    Invocation blocked = muster("run", AcpTeammate.UNCLEAR).ended("blocked");

    String run = blocked.field("run");
    assertThat(blocked.field("question")).startsWith("Which number do you want?");
    assertThat(blocked.json().path("resumable").booleanValue()).isTrue();
    assertThat(blocked.err())
        .containsSubsequence(
            "It needs you:", "Which number", "muster resume " + run, "--instruction 'YOUR ANSWER'")
        .doesNotContain("--allow-test-changes")
        .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]");
    assertThat(muster("resume", run).ended("blocked").turns()).isEqualTo(blocked.turns());
    muster("resume", run, "--instruction", "").refused("the instruction is blank");

    Invocation done = muster("resume", run, "--instruction", "Take 42.").ended("completed");

    assertThat(done.err())
        .containsSubsequence("you answered: Take 42.", "The team's answer:", "Voilà");
    assertThat(done.field("question")).isNull();
    assertThat(done.field("answer")).startsWith("Voilà");
    assertThat(done.json().path("files"))
        .hasToString("[{\"path\":\"answer.txt\",\"added\":1,\"removed\":0}]");
  }

  @Test
  void justTheEditsToACheckAreShownAndCanBeAllowed() throws IOException {
    cheat();

    Invocation blocked = muster("run", "--verify", "sh check.sh", "Answer").ended("blocked");

    assertThat(blocked.json().at("/evidence/changedChecks")).hasToString("[\"check.sh\"]");
    assertThat(blocked.json().at("/evidence/checks/0/passed").booleanValue()).isFalse();
    assertThat(blocked.err())
        .containsSubsequence(
            "check 'sh check.sh' passed",
            "check 'sh check.sh' on a clean checkout passed",
            "on a clean checkout without the edits to check.sh failed",
            "iteration 1: sent back to the workers",
            "The edit to check.sh:",
            "-grep -q 43 answer.txt",
            "--allow-test-changes")
        .doesNotContain("+42");

    Invocation done =
        muster("resume", blocked.field("run"), "--allow-test-changes").ended("completed");

    assertThat(done.err()).contains("you allowed the edits to check.sh");
    JsonNode check = done.json().at("/evidence/checks/0");
    assertThat(check.path("name").textValue()).isEqualTo("sh check.sh");
    assertThat(check.path("passed").booleanValue()).isTrue();
    assertThat(check.path("onCleanCheckout").booleanValue()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--allow-test-changes", "--check-path=!check.sh"})
  void theUserCanAllowSuchAnEditBeforehand(String option) throws IOException {
    cheat();

    assertThat(
            muster("run", option, "--verify", "sh check.sh", "Answer").ended("completed").turns())
        .hasSize(4);
  }

  @Test
  void aRunInPlaceSaysThatItHasNoProof() throws IOException {
    agent = AcpTeammate.commandLine();

    Invocation run = muster("run", "--in-place", "--verify", "true", "Answer").ended("completed");

    assertThat(run.json().at("/evidence/checks/0/onCleanCheckout")).hasToString("false");
    assertThat(run.err()).contains("true: passed in the workspace", "A run in place has no proof");
  }
}
