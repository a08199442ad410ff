package dev.muster.core.transcript;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.Subscription;
import dev.muster.core.session.SessionLog;
import dev.muster.core.session.domain.SessionEntry;
import dev.muster.core.transcript.domain.Transcript;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Folds a session's log into its {@link Transcript}, once or as it grows. */
public final class Transcripts {
  private static final Logger LOG = LoggerFactory.getLogger(Transcripts.class);

  private final SessionLog log;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile Transcript transcript = Transcript.empty();
  private volatile long cursor = SessionLog.START;

  private Transcripts(SessionLog log) {
    this.log = requireNonNull(log, "log");
  }

  /** The transcript of all that is stored. The future fails as {@link SessionLog#read} does. */
  public static CompletableFuture<Transcript> read(SessionLog log) {
    return new Transcripts(log).readRest();
  }

  /**
   * Gives a listener the transcript of all that is stored, and then one after each later event. It
   * is called on the given executor, as {@link SessionLog#subscribe} says. The past is folded off
   * that executor, and this call does not block.
   */
  public static Subscription follow(
      SessionLog log, Executor executor, Consumer<? super Transcript> listener) {
    requireNonNull(executor, "executor");
    requireNonNull(listener, "listener");
    Transcripts follower = new Transcripts(log);
    // The subscription takes up a read that failed, and either waits for the journal or logs why
    // not.
    follower
        .readRest()
        .whenCompleteAsync((past, failure) -> follower.goOn(executor, listener), executor);
    return () -> follower.closed.complete(null);
  }

  private CompletableFuture<Transcript> readRest() {
    return log.read(cursor)
        .thenCompose(
            page -> {
              page.forEach(this::add);
              return page.isEmpty() || closed.isDone() ? completedFuture(transcript) : readRest();
            });
  }

  private void goOn(Executor executor, Consumer<? super Transcript> listener) {
    if (closed.isDone()) {
      return;
    }
    try {
      listener.accept(transcript);
    } catch (Throwable e) {
      LOG.warn("A listener threw on a transcript", e);
    }
    Subscription later =
        log.subscribe(
            cursor,
            executor,
            entry -> {
              add(entry);
              listener.accept(transcript);
            });
    closed.thenRun(later::close);
  }

  private void add(SessionEntry entry) {
    transcript = transcript.apply(entry.event());
    cursor = entry.position();
  }
}
