package dev.muster.examples.interop;

import static dev.muster.examples.interop.PortSessions.prompt;
import static dev.muster.examples.interop.PortSessions.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.acp.AcpAgent;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.FailureCause.SignInNeeded;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only one of the real agents does. */
class ParticularAgentsIT {
  @TempDir Path temporary;
  private PortSessions port;

  @AfterEach
  void close() throws Exception {
    port.close();
  }

  @Test
  void codexsErrorsFailTheTurn() throws Exception {
    AgentSession session = use(RealAgent.CODEX).open();

    assertFails(session, "fail 400", "scripted failure", false);
    assertFails(session, "fail 429", "429", true);
    assertFails(session, "cut APPROVE", "stream disconnected", true);
    assertThat(say(session, "Error: 400 is its answer").text())
        .isEqualTo("Error: 400 is its answer");
  }

  @Test
  void aCommandThatCodexDoesNotAskAboutCannotWrite() throws Exception {
    PortTurn turn = prompt(use(RealAgent.CODEX).open(), "sandboxed echo x > unasked.txt");

    assertThat(turn.end()).isEqualTo(StopReason.FINISHED);
    assertThat(port.lastRequest().afterTool()).isTrue();
    assertThat(port.folder.resolve("unasked.txt")).doesNotExist();
  }

  @Test
  void aCommandThatCodexLeavesRunningIsWaitedFor() throws Exception {
    PortTurn turn = prompt(use(RealAgent.CODEX).open(), "sandboxed sleep 2");
    turn.await(AgentEvent.Text.class);

    assertThat(turn.await(AgentEvent.ToolEnded.class).succeeded()).isTrue();
    assertThat(turn.end()).isEqualTo(StopReason.FINISHED);
  }

  @Test
  void codexSignsInWithAKeyAndWithoutOneListsItsMethods() throws Exception {
    Map<String, String> variables = use(RealAgent.CODEX).environment();
    Files.writeString(
        port.home.resolve(".codex/config.toml"),
        "requires_openai_auth = true\n",
        StandardOpenOption.APPEND);

    assertThatThrownBy(() -> port.open(port.agent(variables), port.context()))
        .cause()
        .isInstanceOfSatisfying(
            AgentException.class,
            failure -> assertThat(methods(failure.failureCause())).contains("api-key", "chat-gpt"));
    assertThat(port.schema.methods()).doesNotContain("authenticate");

    variables.put("OPENAI_API_KEY", "scripted-key");
    assertThat(say(port.open(port.agent(variables), port.context()), "in").text()).isEqualTo("in");
    assertThat(port.schema.methods()).containsOnlyOnce("authenticate");
  }

  @Test
  void claudeDemandsASignInOnlyAtItsFirstPrompt() throws Exception {
    Map<String, String> variables = use(RealAgent.CLAUDE).environment();
    variables.remove("ANTHROPIC_API_KEY");

    PortTurn turn = prompt(port.open(port.agent(variables), port.context()), "say in");

    assertThat(methods(turn.await(AgentEvent.Failed.class).cause().orElseThrow()))
        .containsExactly("claude-login");
  }

  @Test
  void copilotsErrorsFailTheTurnAndAnAnswerThatLooksLikeOneDoesNot() throws Exception {
    AgentSession session = use(RealAgent.COPILOT).open();

    assertFails(session, "fail 400", "Error: 400 scripted failure", false);
    assertFails(session, "cut APPROVE", "Failed to get response", true);
    assertThat(say(session, "Error: 400 is its answer").text())
        .isEqualTo("Error: 400 is its answer");
  }

  @Test
  void opencodeBehindAWrapperScriptIsMadeToAsk() throws Exception {
    use(RealAgent.OPENCODE);
    Path script = Files.writeString(port.home.resolve("mine.sh"), "exec opencode acp --pure\n");
    AcpAgent wrapped =
        AcpAgent.builder(List.of("sh", script.toString()))
            .inheritEnvironment(false)
            .env(port.environment())
            .wireTap(port.schema)
            .build();
    AgentSession session =
        port.open(wrapped, port.context().permissions(PermissionPolicy.WORKSPACE));
    PortTurn turn = prompt(session, "write unasked.txt");

    turn.answer(false);

    assertThat(turn.end()).isEqualTo(StopReason.FINISHED);
    assertThat(port.folder.resolve("unasked.txt")).doesNotExist();
    assertThat(port.lastRequest().offers("task")).as("subagents, which cannot ask").isFalse();
  }

  @Test
  void geminiDistrustsAFolderThatItHasNotSeen() throws Exception {
    Map<String, String> variables = use(RealAgent.GEMINI).environment();
    variables.remove("GEMINI_CLI_TRUST_WORKSPACE");
    Files.writeString(port.folder.resolve("GEMINI.md"), "Project rules.");

    say(port.open(port.agent(variables), port.context()), "one");
    assertThat(port.lastRequest().conversation()).doesNotContain("Project rules.");
    say(port.open(), "two");
    assertThat(port.lastRequest().conversation()).contains("Project rules.");
  }

  @Test
  void instructionsSurviveThoughGeminiForgetsACancelledPrompt() throws Exception {
    use(RealAgent.GEMINI);
    AgentSession session =
        port.open(port.agent(port.environment()), port.context().instructions("Be brief."));
    PortTurn first = prompt(session, "hang zebra");
    first.await(AgentEvent.Text.class);
    first.cancel();

    say(session, "next");

    assertThat(port.lastRequest().conversation())
        .containsOnlyOnce("Be brief.")
        .doesNotContain("zebra");
  }

  private PortSessions use(RealAgent kind) throws IOException {
    port = new PortSessions(kind, temporary);
    return port;
  }

  private static void assertFails(
      AgentSession session, String order, String reason, boolean passing)
      throws InterruptedException {
    PortTurn turn = prompt(session, order);
    AgentEvent.Failed failed = turn.await(AgentEvent.Failed.class);
    assertThat(failed.reason()).contains(reason);
    assertThat(failed.passing()).as(failed.reason()).isEqualTo(passing);
    assertThat(turn.text()).doesNotContain(reason);
  }

  private static List<String> methods(FailureCause cause) {
    return ((SignInNeeded) cause).methods().stream().map(SignInNeeded.Method::id).toList();
  }
}
