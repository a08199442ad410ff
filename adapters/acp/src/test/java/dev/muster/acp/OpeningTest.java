package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.FailureCause;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpeningTest extends AcpFixture {
  private static final String MODELS =
      "{'sessionId':'s','configOptions':[{'id':'mode','currentValue':'big'},"
          + "{'id':'llm','category':'model','currentValue':'small','options':["
          + "{'group':'g','options':[{'value':'small'},{'value':'big','name':'The Big One'}]}]}]}";

  private final McpServer web =
      McpServer.http("web", URI.create("http://127.0.0.1/mcp"), Map.of("X-Team", "red"));

  @Test
  void opensInTheFolderAndAdvertisesNoFileOrTerminalCapability() throws Exception {
    AgentSession session = open(AcpScript.opened());

    assertThat(await(session.ready())).isEqualTo(new AgentSession.Ready("s", false));
    assertThat(sent("initialize"))
        .containsExactly(
            json(
                "{'protocolVersion':1,'clientCapabilities':{'_meta':{'terminal_output_delta':true}}}"));
    assertThat(sent("session/new").get(0).path("cwd").asText()).isEqualTo(folder.toString());
    assertThat(scheduler.pendingTimers()).isZero();
  }

  @Test
  void aMinimalAgentMayLeaveOutAllThatIsOptional() throws Exception {
    AcpScript script =
        AcpScript.blank()
            .awaits("initialize")
            .sends("{'id':$id,'result':{}}")
            .creates()
            .prompted()
            .sends(
                "{'method':'session/update','params':{'update':"
                    + "{'sessionUpdate':'agent_message_chunk','content':{'text':'hi'}}}}")
            .sends("{'id':'$id','error':null,'result':{'stopReason':'end_turn'}}");

    assertThat(play(script)).containsExactly(text("hi"), FINISHED);
  }

  @Test
  void anotherProtocolVersionIsRefused() throws Exception {
    AcpScript script = AcpScript.blank().awaits("initialize").answers("{'protocolVersion':2}");

    assertThat(whyNotOpened(begin(agent(script), context())))
        .endsWith("speaks protocol version 2, and Muster only 1");
  }

  @Test
  void anAgentThatWantsAuthenticationSaysSo() throws Exception {
    AcpScript script = AcpScript.initialized("{}").awaits("session/new").fails(-32000, "No key");
    AgentSession session = begin(agent(script), context());

    assertThat(whyNotOpened(session)).contains("requires authentication", "No key");
    assertThat(session.isAlive()).isFalse();
  }

  @Test
  void aSessionNeedsAnId() throws Exception {
    AcpScript script = AcpScript.initialized("{}").awaits("session/new").answers("null");

    assertThat(whyNotOpened(begin(agent(script), context()))).endsWith("gave its session no id");
  }

  @Test
  void aSilentAgentFailsAtTheHandshakeLimitWithWhatItPrinted() throws Exception {
    AcpScript script = AcpScript.blank().sends("Press any key").sends("{'method':'x'}").hangs();
    AgentSession session = begin(agent(script).closeGrace(Duration.ZERO), context());
    awaitReceived("method");

    scheduler.advance(Duration.ofSeconds(59));
    assertThat(session.ready().toCompletableFuture()).isNotDone();
    scheduler.advance(Duration.ofSeconds(1));

    assertThat(whyNotOpened(session)).contains("finish the handshake within 1m", "Press any key");
  }

  @Test
  void aMissingFolderIsNamed() throws Exception {
    Path missing = folder.resolve("gone");
    AgentContext.Builder context = AgentContext.builder("m", missing, scheduler, executor);

    assertThat(whyNotOpened(begin(agent(AcpScript.opened()), context)))
        .endsWith("there is no folder " + missing);
  }

  @Test
  void mcpServersAreOffered() throws Exception {
    String program = AcpScript.command(folder).get(0);
    McpServer local = McpServer.stdio("local", List.of(program, "-x"), Map.of("A", "b"));
    AcpScript script = AcpScript.initialized("{'mcpCapabilities':{'http':true}}").creates();

    open(agent(script).mcpServer(local).mcpServer(web), context());

    ObjectNode expected =
        (ObjectNode) json("{'name':'local','args':['-x'],'env':[{'name':'A','value':'b'}]}");
    assertThat(sent("session/new").get(0).path("mcpServers"))
        .containsExactly(
            expected.put("command", program),
            json(
                "{'type':'http','name':'web','url':'http://127.0.0.1/mcp',"
                    + "'headers':[{'name':'X-Team','value':'red'}]}"));
  }

  @Test
  void anHttpServerNeedsAnAgentThatSupportsIt() throws Exception {
    assertThat(whyNotOpened(begin(agent(AcpScript.opened()).mcpServer(web), context())))
        .endsWith("does not support MCP over HTTP; give it web as a stdio server");
  }

  @Test
  void aSessionWithoutToolsIsOfferedNoServer() throws Exception {
    open(agent(AcpScript.opened()).mcpServer(web), context().tools(false));

    assertThat(sent("session/new").get(0).path("mcpServers")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"big", "the big one"})
  void theModelIsSelectedByItsConfigOption(String model) throws Exception {
    open(agent(offering(MODELS).awaits("set_config").answers("{}")), context().model(model));

    assertThat(sent("session/set_config_option"))
        .containsExactly(json("{'sessionId':'s','configId':'llm','value':'big'}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"vendor-small-4-1", "small", "big"})
  void theAgentDecidesOnAFullNameThatItDoesNotList(String takenAs) throws Exception {
    String answer = "{'configOptions':[{'id':'model','currentValue':'" + takenAs + "'}]}";

    open(
        agent(offering(MODELS).awaits("set_config").answers(answer)),
        context().model("vendor-small-4-1"));

    assertThat(sent("session/set_config_option"))
        .containsExactly(json("{'sessionId':'s','configId':'llm','value':'vendor-small-4-1'}"));
  }

  @Test
  void theCurrentModelNeedsNoRequest() throws Exception {
    open(agent(offering(MODELS)), context().model("small"));

    assertThat(sent("session/set_config_option")).isEmpty();
  }

  @Test
  void theModelIsSelectedByTheOlderMethodWhereOnlyThatIsOffered() throws Exception {
    AcpScript script =
        offering("{'sessionId':'s','models':{'availableModels':[{'modelId':'big'}]}}")
            .awaits("set_model")
            .answers("{}");

    open(agent(script), context().model("big"));

    assertThat(sent("session/set_model"))
        .containsExactly(json("{'sessionId':'s','modelId':'big'}"));
  }

  @Test
  void aModelThatCannotBeSelectedFailsTheOpening() throws Exception {
    assertThat(whyNot("huge", offering(MODELS).awaits("set_config").fails(-32602, "Unknown")))
        .endsWith("model huge: it answered: Unknown; it offers small, big");
    assertThat(whyNot("huge", offering(MODELS).awaits("set_config").answers(MODELS)))
        .endsWith("model huge: it kept small; it offers small, big");
    assertThat(
            whyNot(
                "huge",
                offering("{'sessionId':'s','models':{'availableModels':[{'modelId':'big'}]}}")))
        .endsWith("model huge: it offers big");
    assertThat(whyNot("big", AcpScript.opened())).contains("model big: it offers no choice");
    assertThat(whyNot("big", offering(MODELS).awaits("set_config").answers(MODELS)))
        .endsWith("model big: it kept small");
    assertThat(whyNot("big", offering(MODELS).awaits("set_config").fails(-32602, "No access")))
        .contains("cannot use the model big", "No access");
  }

  private String whyNot(String model, AcpScript script) throws Exception {
    AgentSession session = begin(agent(script), context().model(model));
    assertThat(causeOfNotOpening(session)).isEqualTo(new FailureCause.Unsupported());
    return whyNotOpened(session);
  }

  private static AcpScript offering(String session) {
    return AcpScript.initialized("{}").awaits("session/new").answers(session);
  }
}
