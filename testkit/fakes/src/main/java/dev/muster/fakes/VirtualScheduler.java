package dev.muster.fakes;

import static java.util.Objects.requireNonNull;

import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler with no thread, on which time passes only when a test says so.
 *
 * <p>Tasks run on the thread that calls {@link #runUntilIdle}, {@link #advance}, {@link #runNext}
 * or {@link #await}, by due time and then in the order of submission. What a task throws comes out
 * of that call, and none of these may be called from inside a task. Tasks may be submitted from any
 * thread. Pass the scheduler as the executor for blocking work too, and all runs on one thread.
 */
public final class VirtualScheduler implements Scheduler {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Duration LONGEST_WAIT = Duration.ofDays(7);
  private static final int MAX_TASKS_AT_ONE_INSTANT = 10_000_000;

  private final ReentrantLock running = new ReentrantLock();
  private final TreeSet<Task> tasks =
      new TreeSet<>(Comparator.comparing(Task::due).thenComparingLong(Task::order));
  private Duration elapsed = Duration.ZERO;
  private Duration skew = Duration.ZERO;
  private long submitted;
  private int ranAtThisInstant;

  /** A scheduler whose clock reads midnight UTC on 1 January 2030. */
  public VirtualScheduler() {}

  @Override
  public synchronized Instant now() {
    return START.plus(elapsed).plus(skew);
  }

  @Override
  public void execute(Runnable task) {
    add(Duration.ZERO, task, false);
  }

  @Override
  public Timer schedule(Duration delay, Runnable task) {
    Task added = add(delay.isNegative() ? Duration.ZERO : delay, task, true);
    return () -> remove(added);
  }

  /** Runs the tasks that are due, and those that they make due. No time passes. */
  public void runUntilIdle() {
    advance(Duration.ZERO);
  }

  /** Lets time pass, running each task at its own time, up to and including the last instant. */
  public void advance(Duration duration) {
    Duration end = fromNow(duration);
    while (runOneDueBy(end)) {}
    passTo(end);
  }

  /**
   * Runs the next task, letting time pass until it is due.
   *
   * @return whether there was one
   */
  public boolean runNext() {
    return runOneDueBy(null);
  }

  /**
   * Moves the wall clock alone, forwards or back; timers keep the time that they had left. This is
   * also how a sleep of the machine looks on Linux.
   */
  public synchronized void jumpClock(Duration by) {
    skew = skew.plus(by);
  }

  /** Lets time pass with no task run, as in a frozen process, so that timers then fire late. */
  public void suspend(Duration duration) {
    passTo(fromNow(duration));
  }

  /** How many tasks given to {@link #schedule} have neither run nor been cancelled. */
  public synchronized int pendingTimers() {
    return (int) tasks.stream().filter(Task::timer).count();
  }

  /**
   * Runs tasks and lets time pass until the future is done, and no further.
   *
   * @throws IllegalStateException inside a task, if nothing is left to run, or if seven days of
   *     virtual time would not be enough
   */
  @Override
  public <T> T await(CompletableFuture<T> future) {
    refuseInsideTask();
    Duration end = fromNow(LONGEST_WAIT);
    while (!future.isDone()) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("interrupted while waiting");
      }
      if (!runOneDueBy(end) && !future.isDone()) {
        throw new IllegalStateException(
            pendingTimers() == 0
                ? "the future is not done, and nothing is left to run"
                : "the future is not done within "
                    + LONGEST_WAIT.toDays()
                    + " days of virtual time");
      }
    }
    return Scheduler.super.await(future);
  }

  @Override
  public synchronized String toString() {
    return "virtual scheduler at " + now() + " with " + tasks.size() + " tasks";
  }

  private boolean runOneDueBy(@Nullable Duration end) {
    refuseInsideTask();
    running.lock();
    try {
      Task task = take(end);
      if (task != null) {
        task.action().run();
      }
      return task != null;
    } finally {
      running.unlock();
    }
  }

  private void refuseInsideTask() {
    if (running.isHeldByCurrentThread()) {
      throw new IllegalStateException("a task cannot wait for, or run, its own scheduler");
    }
  }

  private synchronized @Nullable Task take(@Nullable Duration end) {
    if (tasks.isEmpty() || (end != null && tasks.first().due().compareTo(end) > 0)) {
      return null;
    }
    Task task = tasks.first();
    passTo(task.due());
    if (++ranAtThisInstant > MAX_TASKS_AT_ONE_INSTANT) {
      ranAtThisInstant = 0;
      throw new IllegalStateException(
          MAX_TASKS_AT_ONE_INSTANT + " tasks ran with no time passing; one may resubmit itself");
    }
    tasks.remove(task);
    return task;
  }

  private synchronized void passTo(Duration time) {
    if (time.compareTo(elapsed) > 0) {
      elapsed = time;
      ranAtThisInstant = 0;
    }
  }

  private synchronized Duration fromNow(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("time cannot pass by " + duration + "; use jumpClock");
    }
    return elapsed.plus(duration);
  }

  private synchronized Task add(Duration delay, Runnable action, boolean timer) {
    Task task = new Task(fromNow(delay), submitted++, requireNonNull(action, "task"), timer);
    tasks.add(task);
    return task;
  }

  private synchronized void remove(Task task) {
    tasks.remove(task);
  }

  private record Task(Duration due, long order, Runnable action, boolean timer) {}

  /** UTC, so that a test reads the same on every computer. */
  @Override
  public ZoneId zone() {
    return ZoneOffset.UTC;
  }
}
