package dev.muster.acp;

import static java.util.Objects.requireNonNull;

import dev.muster.core.agent.domain.AgentEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A turn's events, for a test to take as they come. */
final class ReceivedEvents implements Consumer<AgentEvent> {
  private final BlockingQueue<AgentEvent> queue = new LinkedBlockingQueue<>();

  @Override
  public void accept(AgentEvent event) {
    queue.add(event);
  }

  AgentEvent next() throws InterruptedException {
    return requireNonNull(queue.poll(60, TimeUnit.SECONDS), "no event came");
  }

  /** Skips to the next permission request. */
  AgentEvent.PermissionRequested request() throws InterruptedException {
    AgentEvent event = next();
    return event instanceof AgentEvent.PermissionRequested request ? request : request();
  }

  /** The events not yet taken, up to the turn's last. */
  List<AgentEvent> rest() throws InterruptedException {
    List<AgentEvent> events = new ArrayList<>();
    AgentEvent event;
    do {
      event = next();
      events.add(event);
    } while (!(event instanceof AgentEvent.Ended || event instanceof AgentEvent.Failed));
    return events;
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }
}
