package dev.muster.fakes;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.time.Duration;
import java.util.Optional;

class ScriptedAgentContractTest extends AgentContract {
  @Override
  protected Agent answering(String text) {
    return always(Script.says(text.substring(0, 5)).say(text.substring(5)))
        .openingAfter(Duration.ofMillis(1));
  }

  @Override
  protected Agent silent() {
    return always(Script.empty().hang());
  }

  @Override
  protected Agent failing(String reason) {
    return always(Script.empty().fail(reason));
  }

  @Override
  protected Optional<Agent> askingPermission() {
    ToolCall call = ToolCall.of("c1", ToolKind.EXECUTE, "make");
    return Optional.of(
        always(Script.empty().ask(call, Script.says("allowed"), Script.says("denied"))));
  }

  private static ScriptedAgent always(Script script) {
    return ScriptedAgent.answering(request -> script);
  }
}
