package dev.muster.harness;

import java.util.List;

/** Holds a listener's events to the stream's: each is stored already, and they come in order. */
final class ListenerCheck {
  private final SimulatedEnvironment environment;
  private final String stream;
  private int next;

  ListenerCheck(SimulatedEnvironment environment, String stream) {
    this.environment = environment;
    this.stream = stream;
  }

  void told(Object event) {
    List<StoredEvent> stored = environment.disk.stream(stream);
    // Events that landed and were reported as failed are never announced, so there may be gaps.
    while (next < stored.size() && !stored.get(next).is(event.getClass())) {
      next++;
    }
    environment.log.require(
        next++ < stored.size(),
        Invariant.DURABLE_FIRST,
        () -> "a listener was told of " + event + " before it was stored");
  }
}
