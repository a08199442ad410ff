package dev.muster.examples.eclipse;

import dev.muster.acp.AcpAgent;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import java.util.concurrent.CompletionStage;

/** Whichever agent the preferences name at the moment, so that a change needs no restart. */
final class PreferredAgent implements Agent {
  @Override
  public AgentSession open(AgentContext context) {
    return agent().open(context);
  }

  @Override
  public void check() {
    agent().check();
  }

  @Override
  public CompletionStage<Void> tryOpening(AgentContext context) {
    return agent().tryOpening(context);
  }

  private static Agent agent() {
    return AcpAgent.commandLine(MusterPreference.AGENT.value());
  }
}
