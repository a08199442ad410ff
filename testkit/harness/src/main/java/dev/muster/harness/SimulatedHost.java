package dev.muster.harness;

import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One life of a host process, as its scheduler. Once it is dead none of its tasks runs. */
final class SimulatedHost implements Scheduler {
  private final SimulatedTime time;
  private final Set<Runnable> timers = new HashSet<>();
  private boolean alive = true;

  SimulatedHost(SimulatedTime time) {
    this.time = time;
  }

  boolean isAlive() {
    return alive;
  }

  void die() {
    alive = false;
  }

  int pendingTimers() {
    return timers.size();
  }

  @Override
  public Instant now() {
    return time.wallClock();
  }

  @Override
  public void execute(Runnable task) {
    time.execute(() -> runIfAlive(task));
  }

  @Override
  public Timer schedule(Duration delay, Runnable task) {
    Runnable entry = () -> runIfAlive(task);
    timers.add(entry);
    Timer timer =
        time.schedule(
            delay,
            () -> {
              timers.remove(entry);
              entry.run();
            });
    return () -> {
      timers.remove(entry);
      timer.cancel();
    };
  }

  @Override
  public <T> T await(CompletableFuture<T> future) {
    return time.await(future);
  }

  private void runIfAlive(Runnable task) {
    if (alive) {
      task.run();
    }
  }
}
