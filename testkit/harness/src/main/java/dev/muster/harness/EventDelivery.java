package dev.muster.harness;

import dev.muster.core.agent.domain.AgentEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Carries the agent's events to the engine, or holds them back, or carries them twice. */
final class EventDelivery {
  private record Packet(EventChannel channel, AgentEvent event) {
    @Override
    public String toString() {
      return channel.turn + " " + event;
    }
  }

  private final SimulatedTime time;
  private final TrialLog log;
  private final AllTurnChecks turns;
  private final List<Packet> held = new ArrayList<>();
  private final List<Packet> delivered = new ArrayList<>();
  private final List<Packet> endings = new ArrayList<>();

  EventDelivery(SimulatedTime time, TrialLog log, AllTurnChecks turns) {
    this.time = time;
    this.log = log;
    this.turns = turns;
  }

  static boolean isLast(AgentEvent event) {
    return event instanceof AgentEvent.Ended || event instanceof AgentEvent.Failed;
  }

  void send(EventChannel channel, AgentEvent event) {
    Packet packet = new Packet(channel, event);
    log.add("agent", packet);
    (isLast(event) ? endings : delivered).add(packet);
    // The engine takes an event in a task of its own, and that is when the checks must see it.
    time.beforeNextTask(() -> turns.received(channel, event));
    channel.sink.accept(event);
  }

  void hold(EventChannel channel, AgentEvent event) {
    log.fault("an event is held back");
    held.add(new Packet(channel, event));
  }

  Optional<Runnable> prepareDelivery(Action action) {
    return SimulatedEnvironment.when(
        !held.isEmpty(),
        () -> {
          Packet packet = held.remove(action.choice() % held.size());
          log.fault("an event arrives late");
          send(packet.channel(), packet.event());
        });
  }

  /** Favours recent events, and above all last ones, which can do the most harm. */
  Optional<Runnable> prepareRepeat(Action action) {
    List<Packet> source = action.choice() % 2 == 0 ? endings : delivered;
    return SimulatedEnvironment.when(
        !source.isEmpty(),
        () -> {
          int age = action.choice() / 2 % Math.min(3, source.size());
          Packet packet = source.get(source.size() - 1 - age);
          log.fault("an event arrives again");
          send(packet.channel(), packet.event());
        });
  }

  void hostEnded() {
    held.clear();
    delivered.clear();
    endings.clear();
  }
}
