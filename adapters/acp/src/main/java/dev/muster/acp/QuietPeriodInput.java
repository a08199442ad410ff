package dev.muster.acp;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * An agent's output, whose reader can wait a moment for what may still be on its way. This is timed
 * here and not by the scheduler, since only the reader knows that nothing lies unread in the pipe.
 * For the reader's thread alone.
 */
final class QuietPeriodInput extends FilterInputStream {
  private static final long QUIET = Duration.ofMillis(80).toNanos();
  private static final long POLL = Duration.ofMillis(5).toNanos();

  /** How long past the moment bytes that never stop can put the action off. */
  private static final long MAX_POSTPONEMENT = Duration.ofSeconds(1).toNanos();

  private @Nullable Runnable action;
  private long due;

  QuietPeriodInput(InputStream in) {
    super(in);
  }

  /** Runs this in a moment, once all that came by then is read. It replaces any earlier action. */
  void afterQuiet(Runnable next) {
    action = next;
    due = System.nanoTime() + QUIET;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    for (Runnable waiting = action; waiting != null; waiting = action) {
      long late = System.nanoTime() - due;
      if (late < MAX_POSTPONEMENT && in.available() > 0) {
        break;
      }
      if (late >= 0) {
        action = null;
        waiting.run();
      } else {
        LockSupport.parkNanos(POLL);
      }
    }
    return in.read(bytes, offset, length);
  }
}
