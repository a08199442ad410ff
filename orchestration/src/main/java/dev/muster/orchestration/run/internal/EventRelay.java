package dev.muster.orchestration.run.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.convergence.Radar;
import dev.muster.core.Subscription;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Listeners;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.internal.SessionObserver;
import dev.muster.orchestration.MusterEvent;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.review.Review;
import dev.muster.review.panel.domain.ReviewEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the events of all that a Muster drives to its listeners. Sources call it in place, so that
 * an event's time and order are those of the source, and only the listeners' own queues hold
 * events. Thread-safe.
 */
public final class EventRelay implements SessionObserver, Listeners.InPlace {
  private static final Logger LOG = LoggerFactory.getLogger(EventRelay.class);
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(10);

  private final Engine engine;

  /** Each listener's queue, with its supplier of contexts. */
  private final Map<Listeners<MusterEvent>, Supplier<?>> queues = new ConcurrentHashMap<>();

  /** By id, those whose end has yet to be told. */
  private final Map<String, CompletableFuture<?>> reviews = new ConcurrentHashMap<>();

  private boolean closed;

  EventRelay(Engine engine) {
    this.engine = engine;
  }

  public synchronized Subscription subscribe(
      Executor executor, Supplier<?> context, Consumer<? super MusterEvent> listener) {
    if (closed) {
      throw new IllegalStateException("this Muster is closed");
    }
    Listeners<MusterEvent> queue =
        new Listeners<>(engine, count -> new MusterEvent.Missed(now(), count));
    Subscription own = queue.add(executor, listener, List.of());
    queues.put(queue, requireNonNull(context, "context"));
    return () -> {
      queues.remove(queue);
      own.close();
    };
  }

  /** On the thread of a call that begins work on a run or a review. */
  public void called(String id) {
    called(id, Optional.empty());
  }

  private void called(String id, Optional<String> turn) {
    queues.forEach(
        (queue, supplier) -> {
          try {
            Object context = supplier.get();
            if (context != null) {
              queue.publish(new MusterEvent.Called(now(), id, turn, context));
            }
          } catch (Throwable e) {
            LOG.warn("A listener's supplier of contexts threw", e);
          }
        });
  }

  public void fromRun(String run, RunSpec spec, RunEvent event) {
    publish(new MusterEvent.FromRun(now(), run, spec, event));
  }

  public void released(String id) {
    publish(new MusterEvent.Released(now(), id));
  }

  @Override
  public void sending(Session session, SessionOptions options, String turn) {
    if (options.team().isEmpty()) {
      called(session.id(), Optional.of(turn));
    }
  }

  @Override
  public void stored(Session session, SessionOptions options, SessionEvent event) {
    if (!queues.isEmpty()) {
      publish(
          new MusterEvent.FromSession(
              now(),
              session.id(),
              session.name(),
              options.team(),
              Optional.empty(),
              SessionObserver.model(session, options),
              event));
    }
  }

  @Override
  public void stopped(Session session) {
    released(session.id());
  }

  /** On the thread that is about to start it. Its end is held back until it has its report. */
  public void follow(Review review, Optional<String> run) {
    String id = review.id();
    called(id);
    List<String> sessions = new ArrayList<>();
    review.subscribeWithActivity(
        this,
        event -> {
          if (event instanceof ReviewEvent.ReviewerActivity e) {
            publish(
                new MusterEvent.FromSession(
                    now(), e.session(), e.reviewer(), run, Optional.of(id), e.model(), e.event()));
          } else if (event instanceof ReviewEvent.ReviewEnded) {
            sessions.forEach(this::released);
          } else {
            if (event instanceof ReviewEvent.SessionOpened e) {
              sessions.add(e.session());
            }
            publish(new MusterEvent.FromReview(now(), id, run, event, Optional.empty()));
          }
        });
    CompletableFuture<?> told =
        review
            .result()
            .whenComplete(
                (report, failure) ->
                    publish(
                        new MusterEvent.FromReview(
                            now(),
                            id,
                            run,
                            new ReviewEvent.ReviewEnded(),
                            Optional.ofNullable(report))));
    reviews.put(id, told);
    told.whenComplete((report, failure) -> reviews.remove(id));
  }

  public Checkpoints follow(Checkpoints checkpoints) {
    checkpoints.subscribe(this, event -> publish(new MusterEvent.FromCheckpoints(now(), event)));
    return checkpoints;
  }

  public Radar follow(Radar radar) {
    radar.subscribe(this, event -> publish(new MusterEvent.FromRadar(now(), event)));
    return radar;
  }

  @Override
  public void execute(Runnable delivery) {
    delivery.run();
  }

  private synchronized void publish(MusterEvent event) {
    if (!closed) {
      closed = event instanceof MusterEvent.Closed;
      queues.keySet().forEach(queue -> queue.publish(event));
    }
  }

  private Instant now() {
    return engine.scheduler().now();
  }

  /**
   * Once the sources are closed, and before the engine is. Blocks until each listener's executor
   * has taken its last events. Safe to repeat.
   */
  public void close() {
    await(List.copyOf(reviews.values()));
    publish(new MusterEvent.Closed(now()));
    List<CompletableFuture<Void>> last =
        queues.keySet().stream().map(Listeners::handedOver).toList();
    queues.clear();
    await(last);
  }

  private void await(List<? extends CompletableFuture<?>> futures) {
    CompletableFuture<Void> all = Futures.allSettled(futures);
    if (!all.isDone()) {
      try {
        engine.scheduler().await(engine.within(CLOSE_LIMIT, "a listener", () -> all));
      } catch (RuntimeException e) {
        LOG.warn("Closing without waiting for the last events to be delivered", e);
      }
    }
  }
}
