package dev.muster.core.session;

import dev.muster.core.Subscription;
import dev.muster.core.session.domain.SessionEntry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * A session's stored events, whichever process drives it. Thread-safe. It may gain methods, so only
 * Muster implements it.
 *
 * <p>A cursor is {@link #START} or a {@link SessionEntry#position}, of any age and process. Futures
 * fail with an {@link UnknownIdException} if there is no such session or it has no such position.
 */
public interface SessionLog {
  /** The cursor before the first event. */
  long START = 0;

  /** The next events after a cursor, oldest first; none at the end. */
  CompletableFuture<List<SessionEntry>> read(long after);

  /** As {@link #read}, but waits until there is an event. Cancel the future to stop waiting. */
  CompletableFuture<List<SessionEntry>> follow(long after);

  /**
   * Tells a listener of every event after a cursor, stored already or yet to come, in order and at
   * its own pace, so it misses none. One that throws is logged and keeps listening. It waits out a
   * journal that is away, and ends with its host, or with a log entry if the stream cannot be read.
   */
  Subscription subscribe(long after, Executor executor, Consumer<? super SessionEntry> listener);
}
