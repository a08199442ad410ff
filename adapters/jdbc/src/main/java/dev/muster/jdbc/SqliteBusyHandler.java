package dev.muster.jdbc;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.BusyHandler;

/**
 * Waits for a SQLite lock by trying often. SQLite's own wait backs off to ten tries a second, which
 * can miss the gaps between a busy writer's transactions for many seconds.
 */
final class SqliteBusyHandler extends BusyHandler {
  private static final long PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

  private final Duration limit;
  private long deadline;

  SqliteBusyHandler(Duration limit) {
    this.limit = limit;
  }

  @Override
  protected int callback(int earlierTries) {
    return tryAgain(earlierTries) ? 1 : 0;
  }

  /** Pauses, unless the time limit has passed since the first try. */
  boolean tryAgain(int earlierTries) {
    if (earlierTries == 0) {
      deadline = System.nanoTime() + limit.toNanos();
    }
    if (deadline - System.nanoTime() <= 0) {
      return false;
    }
    LockSupport.parkNanos(PAUSE_NANOS);
    return true;
  }
}
