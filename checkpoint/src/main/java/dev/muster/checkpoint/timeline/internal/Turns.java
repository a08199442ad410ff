package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.checkpoint.workspace.internal.Job;
import dev.muster.core.MusterException;
import dev.muster.core.session.spi.TurnHook;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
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

  /** By session. */
  private final Map<String, Running> running = new ConcurrentHashMap<>();

  private static final class Running {
    final String folder;
    volatile SnapshotStore.@Nullable Lock lock;

    Running(String folder) {
      this.folder = folder;
    }
  }

  public Turns(Parts parts, Lanes lanes) {
    this.parts = parts;
    this.lanes = lanes;
  }

  public CompletableFuture<Note.Taken> begin(TurnHook.Context turn, Job job) {
    Running mine = new Running(Parts.folder(turn.folder()));
    release(running.put(turn.session(), mine));
    return lanes.run(
        mine.folder,
        job,
        lane ->
            lane.afterSaving(
                () -> {
                  Optional<Integer> slot = Optional.of(takeSlot(mine));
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

  private int takeSlot(Running turn) {
    release(turn);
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
                lane.note(
                    new Note.TurnEnded(turn.turn(), lane.folder, lane.capture().id().toString()));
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

  /** Whether a turn is running in the lane's folder, in any process. Blocks. */
  public boolean anyIn(Lane lane) {
    if (running.values().stream().anyMatch(turn -> turn.folder.equals(lane.folder))) {
      return true;
    }
    for (int slot : lane.timeline().openSlots()) {
      Optional<SnapshotStore.Lock> free = parts.store.tryLock(lockName(lane.folder, slot));
      if (free.isEmpty()) {
        return true;
      }
      free.get().close();
    }
    return false;
  }

  public void releaseAll() {
    running.values().forEach(Turns::release);
  }

  private static String lockName(String folder, int slot) {
    return "turn " + slot + " " + folder;
  }

  private static void release(@Nullable Running turn) {
    SnapshotStore.Lock lock = turn == null ? null : turn.lock;
    if (lock != null) {
      lock.close();
    }
  }
}
