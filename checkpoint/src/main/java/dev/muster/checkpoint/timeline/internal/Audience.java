package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.core.Subscription;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Listeners;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * The listeners. Recovery starts before a host can subscribe, so what it found is kept for those
 * who come later.
 */
public final class Audience {
  private static final int KEPT = 100;

  private final Listeners<CheckpointEvent> listeners;
  private final Deque<CheckpointEvent> news = new ArrayDeque<>();

  public Audience(Engine engine) {
    listeners = new Listeners<>(engine, CheckpointEvent.Missed::new);
  }

  public synchronized Subscription add(
      Executor executor, Consumer<? super CheckpointEvent> listener) {
    return listeners.add(executor, listener, List.copyOf(news));
  }

  public synchronized void tell(CheckpointEvent event) {
    if (!(event instanceof CheckpointEvent.Progress)) {
      if (news.size() == KEPT) {
        news.removeFirst();
      }
      news.addLast(event);
    }
    listeners.publish(event);
  }
}
