package dev.muster.jdbc;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Paces the tries at a store whose server has gone away or whose disk is full, and counts the time
 * that they take.
 */
final class Outages {
  private static final Logger LOG = LoggerFactory.getLogger(Outages.class);
  private static final long PAUSE_STEP_MILLIS = 25;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  private final Duration maxOutage;
  private final Consumer<Optional<String>> listener;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private long failures;
  private boolean announced;

  private Duration past = Duration.ZERO;
  private boolean waiting;
  private long since;

  Outages(Duration maxOutage, Consumer<Optional<String>> listener) {
    this.maxOutage = maxOutage;
    this.listener = listener;
  }

  /** Waits until the next try is due. False if there is to be none. */
  boolean awaitNextTry(String cause) {
    if (failures++ == 0) {
      // One stale connection is no outage, so the first new try is prompt and silent.
      startClock();
      return true;
    }
    if (stopped.getCount() > 0 && isWithinMaxOutage()) {
      if (!announced) {
        announced = true;
        LOG.warn("Waiting, because {}", cause);
        tell(Optional.of(cause));
      }
      if (!isStoppedWithin(Math.min(failures * PAUSE_STEP_MILLIS, LONGEST_PAUSE_MILLIS))) {
        return true;
      }
    }
    stopClock();
    return false;
  }

  /** The server has answered. */
  void end() {
    failures = 0;
    stopClock();
    if (announced) {
      announced = false;
      LOG.info("The journal can be used again");
      tell(Optional.empty());
    }
  }

  /** Calls fail for a cause that waiting does not cure. */
  void abandon() {
    failures = 0;
    stopClock();
  }

  /** Any thread may call this. */
  void stop() {
    stopped.countDown();
  }

  /** Any thread may ask. */
  synchronized Duration total() {
    return waiting ? past.plusNanos(System.nanoTime() - since) : past;
  }

  private synchronized boolean isWithinMaxOutage() {
    return waiting && Duration.ofNanos(System.nanoTime() - since).compareTo(maxOutage) < 0;
  }

  private synchronized void startClock() {
    waiting = true;
    since = System.nanoTime();
  }

  /** Calls go ahead for now, though the cause may still be there. */
  synchronized void stopClock() {
    past = total();
    waiting = false;
  }

  private boolean isStoppedWithin(long millis) {
    try {
      return stopped.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException ignored) {
      // A callback may have left the flag set. Only closing the journal ends the wait.
      return false;
    }
  }

  private void tell(Optional<String> cause) {
    try {
      listener.accept(cause);
    } catch (RuntimeException e) {
      LOG.warn("A listener for outages failed", e);
    }
  }
}
