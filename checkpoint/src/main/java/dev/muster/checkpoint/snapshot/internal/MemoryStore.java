package dev.muster.checkpoint.snapshot.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** A snapshot store on the heap. */
public final class MemoryStore implements SnapshotStore {
  private final Map<ObjectId, byte[]> objects = new ConcurrentHashMap<>();
  private final Map<String, Object> locks = new ConcurrentHashMap<>();
  private final NavigableMap<Long, Note> notes = new TreeMap<>();
  private long last;

  @Override
  public boolean has(ObjectId id) {
    return objects.containsKey(id);
  }

  @Override
  public synchronized void put(Map<ObjectId, byte[]> added) {
    objects.putAll(added);
  }

  @Override
  public Optional<byte[]> get(ObjectId id) {
    return Optional.ofNullable(objects.get(id));
  }

  @Override
  public synchronized List<Note> notesAfter(long number) {
    return List.copyOf(notes.tailMap(number, false).values());
  }

  @Override
  public synchronized boolean append(long after, String text) {
    if (after != last) {
      return false;
    }
    add(text);
    return true;
  }

  @Override
  public synchronized boolean sweep(long after, List<String> kept, Set<ObjectId> keep) {
    if (after != last) {
      return false;
    }
    notes.clear();
    kept.forEach(this::add);
    objects.keySet().retainAll(keep);
    return true;
  }

  private void add(String text) {
    last++;
    notes.put(last, new Note(last, text));
  }

  @Override
  public Optional<Lock> tryLock(String name) {
    Object holder = new Object();
    return locks.putIfAbsent(name, holder) == null
        ? Optional.of(() -> locks.remove(name, holder))
        : Optional.empty();
  }

  @Override
  public void close() {}
}
