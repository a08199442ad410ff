package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AcpAgentTest extends AcpFixture {
  static Stream<Arguments> lines() {
    return Stream.of(
        Arguments.of("  opencode \t acp\n", List.of("opencode", "acp")),
        Arguments.of("'my agent' \"a b\" c\\ d", List.of("my agent", "a b", "c d")),
        Arguments.of("a '' \"\" b'c'\"d\"", List.of("a", "", "", "bcd")),
        Arguments.of("a '\\\"' \"\\\"\\\\\\n'\"", List.of("a", "\\\"", "\"\\\\n'")),
        Arguments.of("a \\\n b\\\nc \"d\\\ne\" f\\", List.of("a", "bc", "de", "f\\")),
        Arguments.of("a $HOME * ; | `b`", List.of("a", "$HOME", "*", ";", "|", "`b`")));
  }

  @ParameterizedTest
  @MethodSource("lines")
  void aLineIsSplitAsAShellWouldWithNothingExpanded(String line, List<String> words) {
    assertThat(CommandWords.split(line, false)).isEqualTo(words);
  }

  @Test
  void aWindowsPathKeepsItsBackslashes() {
    assertThat(
            CommandWords.split("C:\\bin\\a.exe \"\\\\host\\my files\\$x\" out\\ a=\\\"b\\\"", true))
        .containsExactly("C:\\bin\\a.exe", "\\\\host\\my files\\$x", "out\\", "a=\"b\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"agent 'hunter2", "agent \"hunter2", "agent \"hunter2\\\""})
  void anUnbalancedQuoteIsRefusedWithoutQuotingTheLine(String line) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> AcpAgent.commandLine(line))
        .withMessageContaining("unbalanced quote")
        .withMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \t", "'' acp"})
  void anEmptyCommandIsRefused(String line) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> AcpAgent.commandLine(line))
        .withMessageContaining("command is empty");
  }

  @Test
  void theManualsExampleBuilds() {
    Agent agent =
        AcpAgent.builder(List.of("gemini", "--acp"))
            .env("GEMINI_CLI_TRUST_WORKSPACE", "true")
            .mcpServer(McpServer.stdio("docs", List.of("docs-server", "--stdio"), Map.of()))
            .handshakeTimeout(Duration.ofMinutes(2))
            .build();

    assertThat(agent).hasToString("AcpAgent[gemini]");
  }

  @Test
  void badOptionsAreRefusedWhenGiven() {
    McpServer server = McpServer.stdio("docs", List.of("docs"), Map.of());
    AcpAgent.Builder builder = AcpAgent.builder(List.of("agent")).mcpServer(server);

    assertThatIllegalArgumentException().isThrownBy(() -> builder.env("A=b", ""));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.env("A", "\0"));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.mcpServer(server));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.handshakeTimeout(Duration.ZERO));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.closeGrace(Duration.ofNanos(-1)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> McpServer.http("docs", URI.create("docs"), Map.of()));
  }

  @Test
  void aMissingProgramIsNamedByCheckAndByOpen() throws Exception {
    AcpAgent agent = AcpAgent.command("no-such-agent", "acp");
    String message =
        "the agent's program no-such-agent was not found on the PATH;"
            + " install it, or give its full path";

    assertThatThrownBy(agent::check).isInstanceOf(MusterException.class).hasMessage(message);
    assertThat(whyNotOpened(begin(agent.toBuilder(), context()))).isEqualTo(message);
  }

  @Test
  void checkNamesAMissingMcpProgram() {
    AcpAgent.Builder agent = agent(AcpScript.opened());
    agent.build().check();
    agent.mcpServer(McpServer.stdio("docs", List.of("./no-such-server"), Map.of()));

    assertThatThrownBy(agent.build()::check)
        .hasMessageContaining("MCP server docs's program ./no-such-server is not an executable");
  }

  @Test
  void variablesAreAddedToTheHostsOrStandAlone() throws Exception {
    AcpScript script = AcpScript.inTurn().says("$env(A) $env(PATH)").finishes();
    AcpAgent.Builder added = agent(script).env(Map.of("A", "one"));
    AcpAgent.Builder alone = added.build().toBuilder().inheritEnvironment(false);

    assertThat(prompt(open(added, context()), "go").next()).isNotEqualTo(text("one unset"));
    assertThat(prompt(open(alone, context()), "go").next()).isEqualTo(text("one unset"));
  }

  @Test
  void aPrivateVariableIsNotInheritedButCanBeGiven() throws Exception {
    AcpAgent.Builder agent = agent(AcpScript.inTurn().says("$env(HOME)").finishes());
    AgentContext.Builder context = context().privateVariables(Set.of("HOME"));

    assertThat(System.getenv()).containsKey("HOME");
    assertThat(prompt(open(agent, context), "go").next()).isEqualTo(text("unset"));
    assertThat(prompt(open(agent.env("HOME", "/h"), context), "go").next()).isEqualTo(text("/h"));
  }

  @Test
  void secretsShowInNoDescriptionOrFailure() throws Exception {
    McpServer server =
        McpServer.http(
            "docs", URI.create("http://127.0.0.1/"), Map.of("Authorization", "Bearer hunter2-mcp"));
    AcpScript script =
        AcpScript.blank()
            .sends("bad key $env(MY_KEY)")
            .step("stderr", "bad key $env(MY_KEY), bad token hunter2-mcp")
            .step("exit", 1);
    AcpAgent.Builder agent = agent(script).env("MY_KEY", "hunter2-env").mcpServer(server);

    assertThat(AcpAgent.command("agent", "--key", "hunter2")).hasToString("AcpAgent[agent]");
    assertThat(agent.build() + " " + server).doesNotContain("hunter2");
    assertThat(whyNotOpened(begin(agent, context())))
        .endsWith("bad key ${MY_KEY}, bad token ${Authorization}")
        .doesNotContain("hunter2");
  }

  @Test
  void aThrowingTapBreaksNothing() throws Exception {
    AcpAgent.Builder agent =
        agent(AcpScript.inTurn().finishes())
            .wireTap(
                (way, line) -> {
                  throw new IllegalStateException("broken tap");
                });

    assertThat(prompt(open(agent, context()), "go").rest()).containsExactly(FINISHED);
  }
}
