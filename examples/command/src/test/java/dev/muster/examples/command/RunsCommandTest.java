package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunsCommandTest {
  private Sandbox sandbox;

  @BeforeEach
  void makeRepository(@TempDir Path temporary) throws IOException {
    sandbox = Sandbox.in(temporary);
  }

  @Test
  void withNoRunsItCreatesNothing() {
    assertThat(Invocation.of(sandbox.arguments("runs", "--json")))
        .isEqualTo(new Invocation(0, "{\"runs\":[],\"more\":false}" + System.lineSeparator(), ""));
    assertThat(Invocation.of(sandbox.arguments("runs")).out()).startsWith("No runs yet");
    assertThat(sandbox.state()).doesNotExist();
  }

  @Test
  void theNewestIsFirstAndHasNoOutcomeUntilItEnds() throws IOException {
    try (Muster muster =
        Muster.builder()
            .project(sandbox.project())
            .state(sandbox.state())
            .agent(ScriptedAgent.answering(request -> Script.empty().hang()))
            .journal(JdbcJournal.sqlite(sandbox.state().resolve("journal.db")))
            .build()) {
      Run first = muster.start(Teams.implementAndChallenge(), "First");
      first.cancel();
      first.await();
      Run second = muster.start(Teams.implementAndChallenge(), "Second");

      assertThat(Invocation.of(sandbox.arguments("runs", "--json")).json().path("runs"))
          .extracting(run -> run.path("run").asText(), run -> run.required("outcome").textValue())
          .containsExactly(tuple(second.id(), null), tuple(first.id(), "cancelled"));
      assertThat(Invocation.of(sandbox.arguments("runs")).out())
          .containsSubsequence(
              second.id(), "(not ended)", "Second", first.id(), "cancelled", "First");
    }
  }
}
