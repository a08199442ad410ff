package dev.muster.checkpoint.snapshot.spi;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.internal.DiskStore;
import dev.muster.checkpoint.snapshot.internal.MemoryStore;
import dev.muster.core.MusterException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps objects by their hash, and a numbered list of notes that say what the objects are for.
 *
 * <p>Every method may block, and may be called from any thread. Several stores, in any processes,
 * may be open on the same data: each sees the others' objects by the time it has seen a note that
 * followed them. A failure is a {@link MusterException} that names the cause. The test kit's {@code
 * SnapshotStoreContract} checks an implementation.
 */
public interface SnapshotStore extends AutoCloseable {
  /** A store in a folder of its own, which is created at the first write. */
  static SnapshotStore onDisk(Path folder) {
    return new DiskStore(folder.toAbsolutePath());
  }

  /** A store that lives as long as this object, even once closed. */
  static SnapshotStore inMemory() {
    return new MemoryStore();
  }

  /** Whether an object is stored. It is asked of every file, so it should be quick. */
  boolean has(ObjectId id);

  /**
   * Stores objects, which belong together and compress well together. They need not be durable
   * until the next {@link #append}. The arrays are never changed afterwards, by either side.
   */
  void put(Map<ObjectId, byte[]> objects);

  /**
   * An object's bytes; empty if it is missing. A store that finds an object damaged throws, and
   * from then on no longer {@link #has} it, so that it can be put again.
   */
  Optional<byte[]> get(ObjectId id);

  /** The notes with a higher number than this, in order. They count from 1. */
  List<Note> notesAfter(long number);

  /**
   * Adds a note. Once this returns true, it and all objects put before it survive a crash. If it
   * throws, the note was not added.
   *
   * @param after the number of the last note; 0 for none
   * @return false, with nothing done, if that is no longer the last
   */
  boolean append(long after, String text);

  /**
   * Replaces all notes with these, numbered on from {@code after}, and drops every object but those
   * to keep. All or nothing, across a crash too.
   *
   * @param notes at least one
   * @param keep may name objects that are missing
   * @return false, with nothing done, if {@code after} is no longer the last note
   */
  boolean sweep(long after, List<String> notes, Set<ObjectId> keep);

  /**
   * Takes a lock that excludes every other holder of that name, in this store or another on the
   * same data, until it is closed or its process dies. It belongs to no thread.
   *
   * @return empty, at once, if it is held
   */
  Optional<Lock> tryLock(String name);

  /** Keeps a shortcut until the next sweep. A store may lose it, and by default does. */
  default void saveHint(String name, byte[] hint) {}

  /** Exactly what was last saved under this name, or empty. */
  default Optional<byte[]> loadHint(String name) {
    return Optional.empty();
  }

  /**
   * Whether it was opened with many objects that no note had followed, as a killed capture leaves.
   */
  default boolean hasLeftovers() {
    return false;
  }

  /** What was found damaged and passed over, if anything was. */
  default Optional<String> damage() {
    return Optional.empty();
  }

  /** Lets go of what it holds open. Safe to repeat. */
  @Override
  void close();

  /** A note at its place in the list. */
  record Note(long number, String text) {}

  /** A lock that is held. */
  interface Lock extends AutoCloseable {
    /** Releases it. Safe to repeat. */
    @Override
    void close();
  }
}
