package dev.muster.harness;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;

/** One host's handle on a snapshot store. Its locks die with the host, and an append can fail. */
final class HostSnapshotStore implements SnapshotStore {
  private final SnapshotStore store;
  private final TrialLog log;
  private final Consumer<String> observer;
  private final Set<Lock> locks = new LinkedHashSet<>();
  private int appendsToSpare = -1;

  HostSnapshotStore(SnapshotStore store, TrialLog log, Consumer<String> observer) {
    this.store = store;
    this.log = log;
    this.observer = observer;
  }

  /** Fails the append that comes after this many; with -1, none. */
  void failAfter(int appends) {
    appendsToSpare = appends;
  }

  int locksHeld() {
    return locks.size();
  }

  void hostDied() {
    locks.forEach(Lock::close);
  }

  @Override
  public boolean has(ObjectId id) {
    return store.has(id);
  }

  @Override
  public void put(Map<ObjectId, byte[]> objects) {
    store.put(objects);
  }

  @Override
  public Optional<byte[]> get(ObjectId id) {
    return store.get(id);
  }

  @Override
  public List<Note> notesAfter(long number) {
    return store.notesAfter(number);
  }

  @Override
  public boolean append(long after, String text) {
    if (appendsToSpare >= 0 && appendsToSpare-- == 0) {
      log.fault("the snapshot store is full");
      throw new MusterException("the disk is full");
    }
    boolean stored = store.append(after, text);
    if (stored) {
      log.add("noted", text.split(" ", 3)[1]);
      observer.accept(text);
    }
    return stored;
  }

  @Override
  public boolean sweep(long after, List<String> notes, Set<ObjectId> keep) {
    return store.sweep(after, notes, keep);
  }

  @Override
  public Optional<Lock> tryLock(String name) {
    Optional<Lock> held = store.tryLock(name);
    held.ifPresent(locks::add);
    return held.map(
        lock ->
            () -> {
              locks.remove(lock);
              lock.close();
            });
  }

  @Override
  public void close() {}
}
