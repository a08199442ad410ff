package dev.muster.fakes;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.time.Duration;
import java.util.List;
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

  @Override
  protected Optional<Agent> offeringSettings() {
    List<AgentSetting.Choice> models =
        List.of(AgentSetting.Choice.of("small"), AgentSetting.Choice.of("large"));
    AgentSetting model =
        new AgentSetting("model", "Model", AgentSetting.Kind.MODEL, "small", models);
    return Optional.of(always(Script.empty()).offering(new AgentEvent.Settings(List.of(model))));
  }

  @Override
  protected Optional<Agent> askingQuestion() {
    return Optional.of(
        always(
            Script.empty()
                .question(
                    AgentQuestion.of("Which?"),
                    answer ->
                        Script.says(
                            answer
                                .map(given -> given.values().iterator().next().get(0))
                                .orElse("declined")))));
  }

  private static ScriptedAgent always(Script script) {
    return ScriptedAgent.answering(request -> script).steerable();
  }
}
