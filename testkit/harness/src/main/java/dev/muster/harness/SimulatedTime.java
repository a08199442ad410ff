package dev.muster.harness;

import dev.muster.core.time.spi.Scheduler;
import dev.muster.fakes.VirtualScheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/** The one line of execution that every host of a trial shares, and the true time on it. */
final class SimulatedTime {
  private final VirtualScheduler scheduler = new VirtualScheduler();
  private long wallAtZero = scheduler.now().toEpochMilli();
  private int due;
  private boolean joinedToNext;

  Instant wallClock() {
    return scheduler.now();
  }

  /** The time since the trial began, whatever the wall clock was set to. */
  long millis() {
    return millisAt(scheduler.now());
  }

  /** The true time of a reading of the wall clock, which has not been set since. */
  long millisAt(Instant reading) {
    return reading.toEpochMilli() - wallAtZero;
  }

  void execute(Runnable task) {
    due++;
    scheduler.execute(
        () -> {
          due--;
          joinedToNext = false;
          task.run();
        });
  }

  /** Runs an observer right before the task that is submitted next, with no action between. */
  void beforeNextTask(Runnable observer) {
    execute(
        () -> {
          observer.run();
          joinedToNext = true;
        });
  }

  Scheduler.Timer schedule(Duration delay, Runnable task) {
    return scheduler.schedule(delay, task);
  }

  boolean isIdle() {
    return due == 0;
  }

  void runTasks(int most) {
    if (most == Action.SETTLE) {
      advance(Duration.ofMillis(1));
    }
    for (int ran = 0; due > 0 && (ran < most || joinedToNext); ran++) {
      scheduler.runNext();
    }
  }

  void advance(Duration duration) {
    scheduler.advance(duration);
  }

  <T> T await(CompletableFuture<T> future) {
    return scheduler.await(future);
  }

  void jumpClock(Duration by) {
    scheduler.jumpClock(by);
    wallAtZero += by.toMillis();
  }

  void suspend(Duration duration) {
    scheduler.suspend(duration);
  }
}
