package dev.muster.core.engine.internal;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes daemon threads, and can wait for all that it made. */
final class Threads implements ThreadFactory {
  private final String prefix;
  private final AtomicInteger count = new AtomicInteger();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  Threads(String prefix) {
    this.prefix = prefix;
  }

  @Override
  public Thread newThread(Runnable task) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(task, prefix + "-" + count.incrementAndGet());
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }

  boolean includesCurrent() {
    return threads.contains(Thread.currentThread());
  }

  /** Waits for every thread but the caller's own, and interrupts those that take too long. */
  void join(Duration limit) {
    List<Thread> others =
        threads.stream().filter(thread -> !thread.equals(Thread.currentThread())).toList();
    try {
      joinAll(others, limit);
      others.forEach(Thread::interrupt);
      joinAll(others, limit);
    } catch (InterruptedException e) {
      others.forEach(Thread::interrupt);
      Thread.currentThread().interrupt();
    }
  }

  private static void joinAll(List<Thread> toJoin, Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    for (Thread thread : toJoin) {
      TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
    }
  }
}
