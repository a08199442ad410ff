package dev.muster.http;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.IteratingCallback;
import org.jspecify.annotations.Nullable;

/**
 * One client's stream. It asks its source for more only once the last frames are written, and no
 * write blocks. So nothing queues up for a slow client, and nobody waits for it; one that takes
 * nothing for the connection's idle time is dropped, and can come back with its last id.
 */
final class EventStream extends IteratingCallback {
  private static final Duration HEARTBEAT = Duration.ofSeconds(10);

  /** How long a read goes on after its stream's time is up, so that the next stream gets it. */
  private static final Duration LAST_READ = Duration.ofSeconds(3);

  /** Where a stream's events come from. It is asked one thing at a time, and never blocks. */
  interface Source {
    /** The next frames, as soon as there are any. The future is cancelled if the client leaves. */
    CompletableFuture<SseFrames> next();

    /** Whether a client has been given what every stream begins with. */
    default boolean hasBegun() {
      return true;
    }

    default void close() {}
  }

  private final ResponseWriter exchange;
  private final EndPoint socket;
  private final Source source;
  private final Runnable release;

  private volatile boolean heartbeatDue = true;
  private volatile boolean over;
  private volatile boolean timeIsUp;
  private volatile Runnable stopHeartbeat = () -> {};
  private @Nullable CompletableFuture<SseFrames> next;
  private boolean begun;
  private boolean ending;

  EventStream(ResponseWriter exchange, Source source, Runnable release) {
    this.exchange = exchange;
    this.socket = exchange.request().getConnectionMetaData().getConnection().getEndPoint();
    this.source = source;
    this.begun = source.hasBegun();
    this.release = release;
  }

  void start(Optional<Duration> limit) {
    exchange.request().addFailureListener(this::abort);
    // Jetty reads nothing while it answers, so a client that left would keep its place until some
    // write failed. It has nothing more to say on this connection, so whatever comes is its
    // leaving.
    socket.tryFillInterested(Callback.from(() -> abort(new EofException()), this::abort));
    scheduleHeartbeat();
    limit.ifPresent(time -> exchange.transport().later(time, this::endWhenIdle));
    iterate();
  }

  private void endWhenIdle() {
    timeIsUp = true;
    if (!over) {
      iterate();
    }
  }

  private void scheduleHeartbeat() {
    if (!over) {
      stopHeartbeat =
          exchange
              .transport()
              .later(
                  HEARTBEAT,
                  () -> {
                    heartbeatDue = true;
                    scheduleHeartbeat();
                    iterate();
                  });
    }
  }

  @Override
  protected Action process() {
    if (ending) {
      return Action.SUCCEEDED;
    }
    if (heartbeatDue) {
      heartbeatDue = false;
      return write(SseFrames.comment());
    }
    CompletableFuture<SseFrames> asked = next;
    if (asked == null) {
      asked = source.next();
      next = asked;
      asked.whenComplete((frames, failure) -> iterate());
    }
    if (!asked.isDone()) {
      return timeIsUp && begun ? write(SseFrames.comment().thenEnd()) : Action.IDLE;
    }
    next = null;
    begun = source.hasBegun();
    return write(asked.exceptionally(this::explain).join());
  }

  private SseFrames explain(Throwable failure) {
    return SseFrames.of(SseFrames.notice("problem", Problem.of(failure).detail())).thenEnd();
  }

  private Action write(SseFrames frames) {
    ending = frames.ends();
    exchange.response().write(ending, frames.bytes().slice(), this);
    return Action.SCHEDULED;
  }

  /** Closing the socket is what fails a write that is stuck. */
  @Override
  protected void onAborted(Throwable cause) {
    socket.close();
  }

  @Override
  protected void onCompleted(@Nullable Throwable failure) {
    over = true;
    stopHeartbeat.run();
    CompletableFuture<SseFrames> unanswered = next;
    if (unanswered != null && timeIsUp) {
      Runnable unused = exchange.transport().later(LAST_READ, () -> unanswered.cancel(false));
    } else if (unanswered != null) {
      unanswered.cancel(false);
    }
    source.close();
    release.run();
    socket.close();
    if (failure == null) {
      exchange.callback().succeeded();
    } else {
      exchange.callback().failed(new EofException(failure));
    }
  }
}
