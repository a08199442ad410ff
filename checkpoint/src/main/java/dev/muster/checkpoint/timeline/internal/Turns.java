package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.snapshot.internal.Stat;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.checkpoint.workspace.internal.Capture;
import dev.muster.checkpoint.workspace.internal.Job;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Notes how a folder stands before and after each turn, and knows where turns are running. A turn
 * holds one of its folder's numbered locks, so that other processes know too, and so that it stops
 * counting when its host dies. Thread-safe.
 */
public final class Turns {
  private static final int SLOTS = 1000;

  private final Parts parts;
  private final Lanes lanes;
  private final TurnAnnouncements announcements;

  /** By session. */
  private final Map<String, Running> running = new ConcurrentHashMap<>();

  private static final class Running {
    final String folder;
    final boolean reattached;
    final Map<String, Long> saves = new ConcurrentHashMap<>();
    volatile SnapshotStore.@Nullable Lock lock;
    volatile Optional<Path> announcement = Optional.empty();

    Running(String folder, boolean reattached) {
      this.reattached = reattached;
      this.folder = folder;
    }
  }

  public Turns(Parts parts, Lanes lanes, TurnAnnouncements announcements) {
    this.announcements = announcements;
    this.parts = parts;
    this.lanes = lanes;
  }

  public CompletableFuture<Note.Taken> begin(TurnHook.Context turn, Job job) {
    Running mine = new Running(Parts.folder(turn.folder()), false);
    release(running.put(turn.session(), mine));
    return lanes.run(
        mine.folder,
        job,
        lane ->
            lane.afterSaving(
                () -> {
                  Optional<Integer> slot = Optional.of(takeSlot(mine, turn.turn()));
                  Note.Taken taken =
                      lane.describe(
                          turn.turn(),
                          lane.capture(),
                          Optional.of(turn.session()),
                          slot,
                          Optional.empty());
                  lane.note(taken);
                  return taken;
                }));
  }

  /** Counts a turn that an earlier host began as running again. Blocks. */
  public void reattach(TurnHook.Context turn) {
    Running mine = new Running(Parts.folder(turn.folder()), true);
    release(running.put(turn.session(), mine));
    takeSlot(mine, turn.turn());
  }

  /** Notes that the user has just saved or deleted a file. Blocks. */
  public void userSaved(Path file) {
    Path real = PortableFiles.real(file);
    for (Running turn : running.values()) {
      Parts.relative(Parts.path(turn.folder), real)
          .ifPresent(path -> turn.saves.put(path, Stat.stampOf(real)));
    }
  }

  private int takeSlot(Running turn, String id) {
    release(turn);
    turn.announcement = announcements.announce(id, turn.folder);
    for (int slot = 0; slot < SLOTS; slot++) {
      turn.lock = parts.store.tryLock(lockName(turn.folder, slot)).orElse(null);
      if (turn.lock != null) {
        return slot;
      }
    }
    throw new MusterException("more than " + SLOTS + " turns are running in " + turn.folder);
  }

  /** The editor is not asked to save: what the user typed meanwhile would count as the agent's. */
  public CompletableFuture<Void> end(TurnHook.Context turn, Job job) {
    Running mine = running.get(turn.session());
    return lanes
        .run(
            mine == null ? Parts.formerFolder(turn.folder()) : mine.folder,
            job,
            lane -> {
              if (lane.timeline().listed().stream()
                  .anyMatch(taken -> taken.id().equals(turn.turn()))) {
                lane.workspace.turnEnded();
                Capture end = lane.capture();
                TurnReport report =
                    mine == null
                        ? TurnReport.UNSEEN
                        : TurnReports.of(
                            lane.root(),
                            end,
                            turn.toolCalls(),
                            !mine.reattached,
                            Map.copyOf(mine.saves),
                            mine.announcement.map(announcements::beside).orElse(Map.of()));
                lane.note(
                    new Note.TurnEnded(
                        turn.turn(), lane.folder, end.id().toString(), Optional.of(report)));
              }
              return CompletableFuture.allOf();
            })
        .whenComplete(
            (done, failure) -> {
              if (mine != null) {
                running.remove(turn.session(), mine);
                release(mine);
              }
            });
  }

  /** Whether a turn is running in, above or under the lane's folder, in any process. Blocks. */
  public boolean anyIn(Lane lane) {
    Predicate<String> overlaps = folder -> Parts.meet(folder, lane.folder);
    return running.values().stream().anyMatch(turn -> overlaps.test(turn.folder))
        || parts.catalog.folders().stream().filter(overlaps).anyMatch(this::isLocked)
        || announcements.anyMeets(lane.folder);
  }

  private boolean isLocked(String folder) {
    // A turn whose checkpoint failed has a lock and no note. It took the first that was free.
    Set<Integer> slots = new TreeSet<>(List.of(0, 1));
    parts
        .catalog
        .timeline(folder)
        .openTurns()
        .forEach(turn -> slots.add(turn.slot().orElseThrow()));
    return slots.stream().anyMatch(slot -> isHeld(folder, slot));
  }

  /** Throws if one of these checkpoints is that of a running turn. Blocks. */
  public void requireEnded(Predicate<Note.Taken> among) {
    for (Timeline timeline : parts.catalog.timelines()) {
      // Of the turns that have had one lock, only the last can hold it.
      Map<Integer, Note.Taken> holders = new HashMap<>();
      timeline.openTurns().forEach(turn -> holders.put(turn.slot().orElseThrow(), turn));
      holders.forEach(
          (slot, turn) -> {
            if (among.test(turn) && isHeld(turn.folder(), slot)) {
              throw new MusterException(
                  "a turn is running in " + turn.folder() + "; stop it, or wait for it to end");
            }
          });
    }
  }

  private boolean isHeld(String folder, int slot) {
    Optional<SnapshotStore.Lock> free = parts.store.tryLock(lockName(folder, slot));
    free.ifPresent(SnapshotStore.Lock::close);
    return free.isEmpty();
  }

  public void releaseAll() {
    running.values().forEach(this::release);
  }

  private static String lockName(String folder, int slot) {
    return "turn " + slot + " " + folder;
  }

  private void release(@Nullable Running turn) {
    if (turn == null) {
      return;
    }
    turn.announcement.ifPresent(announcements::withdraw);
    SnapshotStore.Lock lock = turn.lock;
    if (lock != null) {
      lock.close();
    }
  }
}
