package dev.muster.harness;

import dev.muster.core.agent.domain.AgentEvent;
import java.util.function.Consumer;

/** The way from the agent to the engine for one attempt at a turn, or for one reattachment. */
final class Wire {
  final Host host;
  final String turn;
  final Consumer<AgentEvent> sink;

  Wire(Host host, String turn, Consumer<AgentEvent> sink) {
    this.host = host;
    this.turn = turn;
    this.sink = sink;
  }
}
