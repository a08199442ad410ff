package dev.muster.harness;

import dev.muster.core.agent.domain.AgentEvent;
import java.util.function.Consumer;

/** Where the agent sends the events of one attempt at a turn, or of one reattachment. */
final class EventChannel {
  final SimulatedHost host;
  final String turn;
  final Consumer<AgentEvent> sink;

  EventChannel(SimulatedHost host, String turn, Consumer<AgentEvent> sink) {
    this.host = host;
    this.turn = turn;
    this.sink = sink;
  }
}
