package dev.muster.examples.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acp.AcpAgent;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GeminiIT extends RealAgentCases {
  GeminiIT() {
    super(RealAgent.GEMINI);
  }

  /** Gemini CLI names a session's file by the minute, and cannot load one from this minute. */
  @Override
  void ageStoredSessions() throws IOException {
    try (Stream<Path> files = Files.walk(home.resolve(".gemini/tmp"))) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        if (name.startsWith("session-") && Files.isRegularFile(file)) {
          Files.move(file, file.resolveSibling(name.replaceFirst("\\d{4}", "2020")));
        }
      }
    }
  }

  @Test
  void aFolderThatItHasNotSeenIsDistrusted() throws Exception {
    Map<String, String> variables = RealAgent.GEMINI.environment(home, server);
    variables.remove("GEMINI_CLI_TRUST_WORKSPACE");
    AcpAgent distrusting =
        AcpAgent.builder(RealAgent.GEMINI.command())
            .inheritEnvironment(false)
            .env(variables)
            .build();
    Files.writeString(folder.resolve("GEMINI.md"), "Project rules.");

    say(open(distrusting, context()), "one");
    assertThat(lastRequest().conversation()).doesNotContain("Project rules.");
    say(open(agent, context()), "two");
    assertThat(lastRequest().conversation()).contains("Project rules.");
  }

  @Test
  void instructionsSurviveThoughItForgetsACancelledPrompt() throws Exception {
    AgentSession session = open(agent, context().instructions("Be brief."));
    PortTurn first = prompt(session, "hang zebra");
    first.await(AgentEvent.Text.class);
    first.cancel();

    say(session, "next");

    assertThat(lastRequest().conversation()).containsOnlyOnce("Be brief.").doesNotContain("zebra");
  }
}
