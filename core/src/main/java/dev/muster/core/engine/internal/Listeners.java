package dev.muster.core.engine.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Subscription;
import dev.muster.core.internal.Futures;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands events to listeners so that none can hold up the publisher or another listener. Each has a
 * bounded queue; past the bound its oldest events give way to one that says how many were lost.
 */
public final class Listeners<E> {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);
  private static final int BACKLOG = 10_000;

  private final Engine engine;
  private final LongFunction<E> missed;
  private final List<ListenerQueue> queues = new CopyOnWriteArrayList<>();

  /** The executor of a listener of our own that never blocks, and that the publisher calls. */
  public interface InPlace extends Executor {}

  public Listeners(Engine engine, LongFunction<E> missed) {
    this.engine = engine;
    this.missed = missed;
  }

  /** Adds a listener, which first gets the given events. */
  public Subscription add(Executor executor, Consumer<? super E> listener, List<E> past) {
    ListenerQueue queue =
        new ListenerQueue(
            requireNonNull(executor, "executor"), requireNonNull(listener, "listener"));
    past.forEach(queue::enqueue);
    queues.add(queue);
    return queue;
  }

  public void publish(E event) {
    queues.forEach(queue -> queue.enqueue(event));
  }

  /**
   * Completes when each listener's executor has taken what was published so far. One that runs its
   * tasks in place has then delivered it. A listener that calls this does not wait for itself.
   */
  public CompletableFuture<Void> handedOver() {
    return Futures.all(queues.stream().map(ListenerQueue::handedOver).toList());
  }

  private final class ListenerQueue implements Subscription {
    private final Executor executor;
    private final Consumer<? super E> listener;
    private final Deque<E> events = new ArrayDeque<>();
    private CompletableFuture<Void> dispatched = CompletableFuture.allOf();
    private volatile @Nullable Thread dispatcher;
    private long lost;
    private boolean draining;
    private boolean closed;

    ListenerQueue(Executor executor, Consumer<? super E> listener) {
      this.executor = executor;
      this.listener = listener;
    }

    void enqueue(E event) {
      CompletableFuture<Void> done;
      synchronized (this) {
        if (closed) {
          return;
        }
        if (events.size() == BACKLOG) {
          events.removeFirst();
          lost++;
        }
        events.addLast(event);
        if (draining) {
          return;
        }
        draining = true;
        done = new CompletableFuture<>();
        dispatched = done;
        dispatcher = null;
      }
      if (executor instanceof InPlace) {
        dispatch(done);
      } else {
        // The listener's executor may run it in place, or block, so it is not called from here.
        engine.runOffScheduler(() -> dispatch(done));
      }
    }

    synchronized CompletableFuture<Void> handedOver() {
      return Thread.currentThread().equals(dispatcher) ? CompletableFuture.allOf() : dispatched;
    }

    private void dispatch(CompletableFuture<Void> done) {
      dispatcher = Thread.currentThread();
      try {
        executor.execute(this::drain);
      } catch (RuntimeException e) {
        LOG.warn("A listener's executor refused an event; it is offered again with the next", e);
        synchronized (this) {
          draining = false;
        }
      } finally {
        done.complete(null);
      }
    }

    private void drain() {
      for (E event = take(); event != null; event = take()) {
        try {
          listener.accept(event);
        } catch (Throwable e) {
          LOG.warn("A listener threw on {}", event.getClass().getSimpleName(), e);
        }
      }
    }

    private synchronized @Nullable E take() {
      E next = lost > 0 ? missed.apply(lost) : events.poll();
      lost = 0;
      draining = next != null;
      return next;
    }

    @Override
    public synchronized void close() {
      closed = true;
      lost = 0;
      events.clear();
      queues.remove(this);
    }
  }
}
