package dev.muster.core.session.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Subscription;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.engine.internal.JournalCalls;
import dev.muster.core.engine.internal.StreamFold;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.SessionLog;
import dev.muster.core.session.domain.SessionEntry;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.text.internal.Excerpts;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a session's stream, which needs no lease. */
record JournalSessionLog(Engine engine, EventCodec<SessionEvent> codec, String id)
    implements SessionLog {
  private static final Logger LOG = LoggerFactory.getLogger(JournalSessionLog.class);
  private static final Duration RETRY_AFTER = Duration.ofMillis(500);

  @Override
  public CompletableFuture<List<SessionEntry>> read(long after) {
    return engine.forHost(stored(after).thenApplyAsync(this::decode, engine.executor()));
  }

  @Override
  public CompletableFuture<List<SessionEntry>> follow(long after) {
    CompletableFuture<List<SessionEntry>> result = new CompletableFuture<>();
    CompletableFuture<List<Journal.Entry>> next =
        stored(after)
            .thenCompose(
                page -> {
                  if (!page.isEmpty()) {
                    return CompletableFuture.completedFuture(page);
                  }
                  CompletableFuture<List<Journal.Entry>> waiting =
                      engine.journal().follow(stream(), after, StreamFold.PAGE);
                  Futures.cancelling(waiting, result);
                  return waiting;
                });
    engine.untilClosed(result);
    next.whenCompleteAsync(
        (page, failure) -> {
          try {
            Futures.settle(result, failure == null ? decode(page) : List.of(), failure);
          } catch (JournalException unreadable) {
            result.completeExceptionally(unreadable);
          }
        },
        engine::runOffScheduler);
    return result;
  }

  private CompletableFuture<List<Journal.Entry>> stored(long after) {
    if (after < START) {
      throw new IllegalArgumentException("the cursor is " + after + "; it cannot be negative");
    }
    // From the cursor's own event, which shows that the stream has it.
    int skipped = after == START ? 0 : 1;
    return Futures.<List<Journal.Entry>>guard(
            () -> engine.journal().readForwards(stream(), after - skipped, StreamFold.PAGE))
        .thenApply(
            page -> {
              if (page.isEmpty()) {
                throw new UnknownIdException(
                    "there is no session with the id '"
                        + Excerpts.line(id, 100)
                        + "'"
                        + (after == START ? "" : " and an event " + after));
              }
              return page.subList(skipped, page.size());
            });
  }

  private List<SessionEntry> decode(List<Journal.Entry> page) {
    return page.stream()
        .map(
            entry ->
                new SessionEntry(
                    entry.position(), entry.event().at(), codec.decode(stream(), entry)))
        .toList();
  }

  private String stream() {
    return SessionRegistry.stream(id);
  }

  @Override
  public Subscription subscribe(
      long after, Executor executor, Consumer<? super SessionEntry> listener) {
    Follower follower =
        new Follower(requireNonNull(executor, "executor"), requireNonNull(listener, "listener"));
    follower.read(after);
    return follower;
  }

  /** Reads the next page only once the listener has had the last. */
  private final class Follower implements Subscription {
    private final Executor executor;
    private final Consumer<? super SessionEntry> listener;
    private volatile CompletableFuture<?> reading = CompletableFuture.allOf();
    private volatile boolean closed;

    Follower(Executor executor, Consumer<? super SessionEntry> listener) {
      this.executor = executor;
      this.listener = listener;
    }

    void read(long after) {
      CompletableFuture<List<SessionEntry>> page = follow(after);
      reading = page;
      if (closed) {
        page.cancel(false);
      }
      page.thenAcceptAsync(this::deliver, executor)
          .whenComplete(
              (done, failure) -> {
                if (failure == null || closed || engine.isClosed()) {
                  return;
                }
                if (JournalCalls.isOutage(failure)) {
                  engine.scheduler().schedule(RETRY_AFTER, () -> read(after));
                } else {
                  LOG.warn("The session '{}' is no longer followed", id, failure);
                }
              });
    }

    private void deliver(List<SessionEntry> page) {
      for (SessionEntry entry : page) {
        if (closed) {
          return;
        }
        try {
          listener.accept(entry);
        } catch (Throwable e) {
          LOG.warn("A listener threw on {}", entry.event().getClass().getSimpleName(), e);
        }
      }
      engine.runOffScheduler(() -> read(page.get(page.size() - 1).position()));
    }

    @Override
    public void close() {
      closed = true;
      reading.cancel(false);
    }
  }
}
