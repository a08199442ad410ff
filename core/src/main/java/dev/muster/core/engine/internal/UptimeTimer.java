package dev.muster.core.engine.internal;

import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A timer that is put off by however much a count of downtime grows while it runs. */
final class UptimeTimer implements Scheduler.Timer {
  /** Or a timer that was nearly due when an outage began would spin until its end. */
  private static final Duration MIN_DELAY = Duration.ofSeconds(1);

  private final Scheduler scheduler;
  private final Supplier<Duration> downtime;
  private final Runnable task;
  private Scheduler.@Nullable Timer pending;
  private boolean cancelled;

  private UptimeTimer(Scheduler scheduler, Supplier<Duration> downtime, Runnable task) {
    this.scheduler = scheduler;
    this.downtime = downtime;
    this.task = task;
  }

  static Scheduler.Timer start(
      Scheduler scheduler, Supplier<Duration> downtime, Duration delay, Runnable task) {
    UptimeTimer timer = new UptimeTimer(scheduler, downtime, task);
    timer.schedule(delay, downtime.get());
    return timer;
  }

  private synchronized void schedule(Duration delay, Duration downBefore) {
    if (!cancelled) {
      pending = scheduler.schedule(delay, () -> fire(downBefore));
    }
  }

  private void fire(Duration downBefore) {
    Duration down = downtime.get();
    Duration extension = down.minus(downBefore);
    if (extension.isNegative() || extension.isZero()) {
      task.run();
    } else {
      schedule(extension.compareTo(MIN_DELAY) < 0 ? MIN_DELAY : extension, down);
    }
  }

  @Override
  public synchronized void cancel() {
    cancelled = true;
    if (pending != null) {
      pending.cancel();
    }
  }
}
