package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A scripted ACP agent gives a usage limit as its whole answer. */
class UsageLimitCommandTest {
  private Sandbox sandbox;

  @BeforeEach
  void makeRepository(@TempDir Path temporary) throws IOException {
    sandbox = Sandbox.in(temporary);
  }

  private Invocation muster(String command, String... rest) {
    String agent = AcpTeammate.commandLine(AcpTeammate.Quirk.USAGE_LIMITED);
    return Invocation.of(
        sandbox.arguments(
            command,
            Stream.concat(Stream.of("--json", "--agent", agent), Stream.of(rest))
                .toArray(String[]::new)));
  }

  @Test
  void theRunSaysUntilWhenItWaitsAndGoesOn() throws IOException {
    Invocation run = muster("run", "--max", "1", "Answer").ended("completed");

    assertThat(run.err())
        .containsSubsequence("implementer met a usage limit; waiting until 2", "the wait is over");
    JsonNode cause = run.json().at("/turns/1/cause");
    assertThat(cause.path("kind").asText()).isEqualTo("usage_limit");
    assertThat(run.json().at("/usageWaits/0/resetsAt").asText())
        .isNotEmpty()
        .isEqualTo(cause.path("resetsAt").asText());
  }

  @Test
  void aRunThatIsToldNotToWaitIsResumed() throws IOException {
    Invocation left = muster("run", "--no-wait", "Answer").ended("usage_limited");
    assertThat(left.json().path("resumable").asBoolean()).isTrue();
    assertThat(left.field("reason")).contains("lasts until 2");
    assertThat(left.err()).contains("muster resume");

    Invocation done = muster("resume", left.field("run")).ended("completed");

    assertThat(done.err()).contains("resumed in iteration 1").doesNotContain("already ended");
    assertThat(done.json().path("resumable").asBoolean()).isFalse();
    assertThat(sandbox.git("diff", "--name-only", "main", done.field("branch")).lines())
        .containsExactly("answer.txt", "begun.txt");
  }

  @Test
  void theTwoFlagsContradictEachOther() {
    muster("run", "--no-wait", "--max-wait", "1h", "Answer").refused("contradict");
  }
}
