package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunWatcherTest {
  private final StringWriter printed = new StringWriter();
  private final Terminal terminal =
      new Terminal(
          InputStream.nullInputStream(),
          new PrintWriter(printed),
          new PrintWriter(printed),
          false,
          false,
          new CompletableFuture<>());

  @Test
  void aStopDuringTheStartCancelsTheRun(@TempDir Path temporary) throws IOException {
    Sandbox sandbox = Sandbox.in(temporary);
    Agent silent = ScriptedAgent.of(Script.empty().hang());
    try (Muster muster =
        Muster.builder().project(sandbox.project()).state(sandbox.state()).agent(silent).build()) {
      int exit =
          new RunWatcher(terminal, sandbox.project(), false)
              .watch(
                  () -> {
                    terminal.stop().complete(null);
                    return muster.start(Teams.implementAndChallenge(), "Answer");
                  },
                  ResumeHint.NEVER);

      assertThat(exit).isEqualTo(1);
      assertThat(printed.toString()).contains("ended: cancelled", "Nothing changed.");
    }
  }

  @Test
  void aStartThatTheSignalBrokeIsNotBlamedOnTheInput() {
    int exit =
        new RunWatcher(terminal, Path.of("project"), false)
            .watch(
                () -> {
                  terminal.stop().complete(null);
                  throw new MusterException("git version failed: exit code 130");
                },
                ResumeHint.NEVER);

    assertThat(exit).isEqualTo(1);
    assertThat(printed.toString()).startsWith("Cancelled before the run started.");
  }
}
