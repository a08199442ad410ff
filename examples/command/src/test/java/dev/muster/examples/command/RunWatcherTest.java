package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunWatcherTest {
  private static final RunHints HINTS =
      new RunHints((command, run) -> List.of("muster", command, run), Optional.empty());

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
                  HINTS);

      assertThat(exit).isEqualTo(1);
      assertThat(printed.toString()).contains("ended: cancelled", "Nothing changed.");
    }
  }

  @Test
  void theWaysToSignInAreListed(@TempDir Path temporary) throws IOException {
    Sandbox sandbox = Sandbox.in(temporary);
    FailureCause cause =
        new FailureCause.SignInNeeded(
            List.of(new FailureCause.SignInNeeded.Method("key", "A key", "Set KEY")));
    Agent agent = ScriptedAgent.of(Script.empty().emit(new AgentEvent.Failed("sign in", cause)));
    List<RunWatcher.Ending> endings = new ArrayList<>();
    try (Muster muster =
        Muster.builder().project(sandbox.project()).state(sandbox.state()).agent(agent).build()) {
      new RunWatcher(terminal, sandbox.project(), endings::add)
          .watch(() -> muster.start(Teams.implementAndChallenge(), "Answer"), HINTS);
    }

    assertThat(String.join("\n", endings.get(0).summary()))
        .contains("ended: failed (1 iteration", "A key (key): Set KEY");
    assertThat(endings.get(0).document().get().at("/turns/0/cause"))
        .hasToString(
            """
            {"kind":"sign_in_needed","methods":[{"id":"key","name":"A key","description":"Set KEY"}]}""");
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
                HINTS);

    assertThat(exit).isEqualTo(1);
    assertThat(printed.toString()).startsWith("Cancelled before the run started.");
  }
}
