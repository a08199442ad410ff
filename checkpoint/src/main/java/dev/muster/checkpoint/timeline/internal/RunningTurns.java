package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.session.spi.TurnHook;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Knows where turns are running, in this process and in others. Thread-safe; its methods block. */
public final class RunningTurns {
  private final SnapshotStore store;
  private final Timelines timelines;
  private final TurnAnnouncements announcements;
  private final Map<String, RunningTurn> bySession = new ConcurrentHashMap<>();

  public RunningTurns(SnapshotStore store, Timelines timelines, Path announcements) {
    this.store = store;
    this.timelines = timelines;
    this.announcements = new TurnAnnouncements(announcements);
  }

  /** Counts a turn as running, in place of its session's last. It has no lock yet. */
  RunningTurn add(TurnHook.Context context, boolean reattached) {
    RunningTurn turn = new RunningTurn(context, reattached, store, announcements);
    Optional.ofNullable(bySession.put(context.session(), turn)).ifPresent(this::remove);
    return turn;
  }

  /** Counts a turn that an earlier host began as running again. */
  public void reattach(TurnHook.Context context) {
    add(context, true).acquireLock(context.turn());
  }

  Optional<RunningTurn> find(String session) {
    return Optional.ofNullable(bySession.get(session));
  }

  /** Safe to repeat. */
  void remove(RunningTurn turn) {
    bySession.remove(turn.session, turn);
    turn.end();
    turn.over.complete(null);
  }

  /** This instance's turns in, above or under a folder. */
  List<RunningTurn> overlapping(String folder) {
    return bySession.values().stream()
        .filter(turn -> FolderNames.overlap(turn.folder, folder))
        .toList();
  }

  public void userSaved(Path file) {
    Path real = PortableFiles.real(file);
    bySession.values().forEach(turn -> turn.userSaved(real));
  }

  /** Whether a turn is running in, above or under a folder. */
  public boolean anyOverlaps(String folder) {
    Predicate<String> overlaps = other -> FolderNames.overlap(other, folder);
    return overlapping(folder).stream().anyMatch(turn -> !turn.ended.isDone())
        || timelines.folders().stream().filter(overlaps).anyMatch(this::isLocked)
        || announcements.anyOverlaps(folder);
  }

  private boolean isLocked(String folder) {
    // A turn whose checkpoint failed has a lock and no entry. It took the first that was free.
    Set<Integer> numbers = new TreeSet<>(List.of(0, 1));
    timelines.of(folder).openTurns().forEach(turn -> numbers.add(turn.slot().orElseThrow()));
    return numbers.stream().anyMatch(number -> isHeld(folder, number));
  }

  /** Throws if one of these checkpoints is that of a running turn. */
  void requireEnded(Predicate<TimelineEntry.Taken> among) {
    for (Timeline timeline : timelines.all()) {
      // Of the turns that have had one lock, only the last can hold it.
      Map<Integer, TimelineEntry.Taken> holders = new HashMap<>();
      timeline.openTurns().forEach(turn -> holders.put(turn.slot().orElseThrow(), turn));
      holders.forEach(
          (number, turn) -> {
            if (among.test(turn) && isHeld(turn.folder(), number)) {
              throw new MusterException(
                  "a turn is running in " + turn.folder() + "; stop it, or wait for it to end");
            }
          });
    }
  }

  private boolean isHeld(String folder, int number) {
    Optional<SnapshotStore.Lock> free = store.tryLock(RunningTurn.lockName(folder, number));
    free.ifPresent(SnapshotStore.Lock::close);
    return free.isEmpty();
  }

  public void releaseAll() {
    bySession.values().forEach(RunningTurn::release);
  }
}
