package dev.muster.acp;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.muster.core.agent.spi.Agent;
import dev.muster.fakes.AgentContract;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;

class AcpAgentContractTest extends AgentContract {
  @TempDir Path scripts;

  @Override
  protected Agent answering(String text) {
    AcpScript script = eachTurn();
    for (String piece : text.split("(?<= )", -1)) {
      script.says(new String(JsonStringEncoder.getInstance().quoteAsString(piece)));
    }
    return agent(script.finishes());
  }

  @Override
  protected Agent silent() {
    return agent(eachTurn().awaits("session/cancel").stops("cancelled"));
  }

  @Override
  protected Agent failing(String reason) {
    return agent(eachTurn().fails(-32603, reason));
  }

  @Override
  protected Optional<Agent> askingPermission() {
    String options =
        "[{'optionId':'denied','kind':'reject_once'},{'optionId':'allowed','kind':'allow_once'}]";
    AcpScript asking = eachTurn().asks("0", "{'toolCallId':'c'}", options);
    return Optional.of(agent(asking.awaits("outcome").says("$choice").finishes()));
  }

  private static AcpScript eachTurn() {
    return AcpScript.opened().forever().prompted();
  }

  private Agent agent(AcpScript script) {
    return AcpAgent.command(AcpScript.command(scripts, script));
  }
}
