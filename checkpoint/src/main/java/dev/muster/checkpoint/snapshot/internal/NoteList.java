package dev.muster.checkpoint.snapshot.internal;

import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A store's notes, in order. Not thread-safe. */
final class NoteList {
  private final NavigableMap<Long, SnapshotStore.Note> byNumber = new TreeMap<>();

  void add(SnapshotStore.Note note) {
    byNumber.put(note.number(), note);
  }

  long last() {
    return byNumber.isEmpty() ? 0 : byNumber.lastKey();
  }

  List<SnapshotStore.Note> after(long number) {
    return List.copyOf(byNumber.tailMap(number, false).values());
  }

  void clear() {
    byNumber.clear();
  }
}
