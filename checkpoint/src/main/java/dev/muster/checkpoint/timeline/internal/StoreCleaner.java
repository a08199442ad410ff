package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drops old or unwanted checkpoints, and the objects that nothing needs. Cleaning drops only the
 * oldest part of a folder's timeline, so every checkpoint that stays can still be rewound to. Its
 * methods block, and give how many checkpoints went.
 */
public final class StoreCleaner {
  private static final Logger LOG = LoggerFactory.getLogger(StoreCleaner.class);

  /** Checking means going through every entry, so it is not done after every checkpoint. */
  private static final int CHECK_EVERY = 20;

  private final Scheduler scheduler;
  private final SnapshotStore store;
  private final Timelines timelines;
  private final RunningTurns turns;
  private final int count;
  private final Duration age;
  private final AtomicLong checkpointsTaken = new AtomicLong();
  private final AtomicBoolean captureFailed = new AtomicBoolean();

  public StoreCleaner(
      Scheduler scheduler,
      SnapshotStore store,
      Timelines timelines,
      RunningTurns turns,
      int count,
      Duration age) {
    this.scheduler = scheduler;
    this.store = store;
    this.timelines = timelines;
    this.turns = turns;
    this.count = count;
    this.age = age;
  }

  public int clean(ProgressMonitor monitor) {
    return timelines.rewrite(this::kept, monitor);
  }

  /** A capture that failed part-way may have left objects that nothing needs. */
  void cleanAfterNextCheckpoint() {
    captureFailed.set(true);
  }

  /** To be called after each checkpoint. A store that cannot be cleaned now is left for later. */
  public int cleanIfDue(ProgressMonitor monitor) {
    try {
      boolean check = checkpointsTaken.getAndIncrement() % CHECK_EVERY == 0;
      boolean due =
          captureFailed.getAndSet(false) || (check && (store.hasLeftovers() || canDropAQuarter()));
      return due ? clean(monitor) : 0;
    } catch (MusterException | CancellationException e) {
      LOG.debug("The snapshot store was not cleaned", e);
      return 0;
    }
  }

  private boolean canDropAQuarter() {
    List<Timeline> now = timelines.all();
    long all = now.stream().mapToLong(timeline -> timeline.entries().size()).sum();
    long kept = now.stream().mapToLong(timeline -> kept(timeline).size()).sum();
    return all > kept && (all - kept) * 4 >= all;
  }

  /** Drops these checkpoints, with their entries. Throws if one is that of a running turn. */
  public int forget(Predicate<TimelineEntry.Taken> unwanted, ProgressMonitor monitor) {
    turns.requireEnded(unwanted);
    return timelines.all().stream()
            .allMatch(timeline -> timeline.without(unwanted).equals(timeline.entries()))
        ? 0
        : timelines.rewrite(timeline -> timeline.without(unwanted), monitor);
  }

  private List<TimelineEntry> kept(Timeline timeline) {
    Instant oldest = scheduler.now().minus(age);
    List<TimelineEntry> entries = timeline.entries();
    int from = entries.size() - (timeline.unfinished().isPresent() ? 1 : 0);
    for (int i = from - 1, room = count; i >= 0 && room > 0; i--) {
      if (entries.get(i).checkpoint().filter(taken -> !taken.at().isBefore(oldest)).isPresent()) {
        from = i;
        room--;
      }
    }
    return entries.subList(from, entries.size());
  }
}
