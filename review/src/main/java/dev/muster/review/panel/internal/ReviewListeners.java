package dev.muster.review.panel.internal;

import dev.muster.core.Subscription;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Listeners;
import dev.muster.review.panel.domain.ReviewEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** A review's events, kept so that a listener which comes late gets them all. Thread-safe. */
final class ReviewListeners {
  private static final int KEPT = 5_000;

  private final Listeners<ReviewEvent> listeners;
  private final Listeners<ReviewEvent> withActivity;
  private final Deque<ReviewEvent> past = new ArrayDeque<>();
  private long dropped;

  ReviewListeners(Engine engine) {
    listeners = new Listeners<>(engine, ReviewEvent.Missed::new);
    withActivity = new Listeners<>(engine, ReviewEvent.Missed::new);
  }

  synchronized void publish(ReviewEvent event) {
    withActivity.publish(event);
    if (event instanceof ReviewEvent.ReviewerActivity) {
      return;
    }
    if (past.size() == KEPT) {
      past.removeFirst();
      dropped++;
    }
    past.addLast(event);
    listeners.publish(event);
  }

  synchronized Subscription subscribe(Executor executor, Consumer<? super ReviewEvent> listener) {
    return listeners.add(executor, listener, earlier());
  }

  synchronized Subscription subscribeWithActivity(
      Executor executor, Consumer<? super ReviewEvent> listener) {
    return withActivity.add(executor, listener, earlier());
  }

  private List<ReviewEvent> earlier() {
    List<ReviewEvent> earlier = new ArrayList<>(past);
    if (dropped > 0) {
      earlier.add(0, new ReviewEvent.Missed(dropped));
    }
    return earlier;
  }
}
