package dev.muster.checkpoint.snapshot.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One generation of a disk store: blocks and notes in a single file, so that a checkpoint costs one
 * fsync. Only {@link #has} is thread-safe, and whoever reads new frames or writes must hold the
 * store's lock.
 */
final class StoreLog implements AutoCloseable {
  private static final int BLOCK = 1;
  private static final int NOTE = 2;

  /** Its label is the offset of a block that was found damaged, and is to be forgotten. */
  private static final int BAD_BLOCK = 3;

  /**
   * One fsync may reach the disk in any order, so a power cut can keep a note and tear the blocks
   * before it. Up to this many bytes are checked at the next open; more get an fsync of their own.
   */
  private static final int UNSYNCED = 1 << 20;

  /** Fewer bytes than this, or than a tenth of the log, are not worth a sweep. */
  private static final int LEFTOVERS = 1 << 20;

  private static final int CACHED_BLOCKS = 16;
  private static final int CACHED_LENGTH = 1 << 19;

  private final NavigableMap<Long, SnapshotStore.Note> notes = new TreeMap<>();
  private final FrameFile frames;
  private final Map<ObjectId, CompressedBlock.Location> index = new ConcurrentHashMap<>();
  private final Map<Long, byte[]> cache = new LinkedHashMap<>(CACHED_BLOCKS, 1, true);
  private final Set<Long> unrecordedBad = new LinkedHashSet<>();
  private long synced;
  private volatile boolean hadLeftovers;

  StoreLog(Path file) throws IOException {
    frames = new FrameFile(file);
  }

  boolean has(ObjectId id) {
    return index.containsKey(id);
  }

  long lastNote() {
    return notes.isEmpty() ? 0 : notes.lastKey();
  }

  List<SnapshotStore.Note> notesAfter(long number) {
    return List.copyOf(notes.tailMap(number, false).values());
  }

  boolean hasMore() throws IOException {
    return frames.hasMore();
  }

  boolean hadLeftovers() {
    return hadLeftovers;
  }

  long unreadable() {
    return frames.unreadable();
  }

  void readNew() throws IOException {
    boolean opening = frames.end() == 0;
    List<FrameFile.Frame> blocks = new ArrayList<>();
    frames.readNew(
        (frame, label) -> {
          if (!isPossible(frame, label)) {
            return false;
          }
          if (frame.type() == BLOCK) {
            CompressedBlock.list(frame, label, index::put);
            blocks.add(frame);
          } else if (frame.type() == NOTE) {
            long number = label.getLong();
            notes.put(number, new SnapshotStore.Note(number, UTF_8.decode(label).toString()));
            synced = frame.offset();
          } else if (frame.type() == BAD_BLOCK) {
            long offset = label.getLong();
            removeFromIndex(offset);
            blocks.removeIf(block -> block.offset() == offset);
          }
          return true;
        });
    hadLeftovers |= opening && frames.end() - synced > Math.max(LEFTOVERS, frames.end() / 10);
    for (FrameFile.Frame block : blocks) {
      if (opening && block.offset() >= synced - UNSYNCED && frames.data(block).isEmpty()) {
        markDamaged(block);
      }
    }
  }

  /** A checksum shows only that a label is as someone wrote it. */
  private static boolean isPossible(FrameFile.Frame frame, ByteBuffer label) {
    return switch (frame.type()) {
      case BLOCK -> CompressedBlock.isPossible(frame, label);
      case NOTE ->
          label.limit() >= Long.BYTES
              && label.getLong(0) > 0
              && label.getLong(0) < Long.MAX_VALUE / 2;
      case BAD_BLOCK -> label.limit() >= Long.BYTES;
      default -> true;
    };
  }

  void add(CompressedBlock block) throws IOException {
    recordBadBlocks();
    FrameFile.Frame frame = frames.append(BLOCK, block.label, block.data, false);
    CompressedBlock.list(frame, ByteBuffer.wrap(block.label), index::put);
  }

  void add(SnapshotStore.Note note, boolean durably) throws IOException {
    recordBadBlocks();
    if (durably && frames.end() - synced > UNSYNCED) {
      frames.sync();
    }
    byte[] text = note.text().getBytes(UTF_8);
    byte[] label = ByteBuffer.allocate(8 + text.length).putLong(note.number()).put(text).array();
    long offset = frames.append(NOTE, label, new byte[0], durably).offset();
    synced = durably ? offset : synced;
    notes.put(note.number(), note);
  }

  /** Empty if the object is missing, or its block has just been found damaged. */
  Optional<byte[]> get(ObjectId id) throws IOException {
    CompressedBlock.Location location = index.get(id);
    if (location == null) {
      return Optional.empty();
    }
    byte[] plain = cache.get(location.frame().offset());
    if (plain == null) {
      plain =
          frames
              .data(location.frame())
              .flatMap(data -> CompressedBlock.inflate(data, location.blockLength()))
              .orElse(null);
      if (plain == null) {
        markDamaged(location.frame());
        return Optional.empty();
      }
      addToCache(location.frame().offset(), plain);
    }
    return Optional.of(
        Arrays.copyOfRange(plain, location.from(), location.from() + location.length()));
  }

  /** These objects, as far as they are here, grouped by block and in the file's order. */
  Collection<List<ObjectId>> byBlock(Set<ObjectId> ids) {
    Map<Long, List<ObjectId>> blocks = new TreeMap<>();
    index.forEach(
        (id, location) -> {
          if (ids.contains(id)) {
            blocks.computeIfAbsent(location.frame().offset(), offset -> new ArrayList<>()).add(id);
          }
        });
    return blocks.values();
  }

  boolean hasUnrecordedDamage() {
    return !unrecordedBad.isEmpty();
  }

  void recordBadBlocks() throws IOException {
    for (long offset : List.copyOf(unrecordedBad)) {
      frames.append(BAD_BLOCK, ByteBuffer.allocate(8).putLong(offset).array(), new byte[0], false);
      unrecordedBad.remove(offset);
    }
  }

  private void addToCache(long offset, byte[] plain) {
    if (plain.length <= CACHED_LENGTH) {
      if (cache.size() == CACHED_BLOCKS) {
        cache.remove(cache.keySet().iterator().next());
      }
      cache.put(offset, plain);
    }
  }

  private void markDamaged(FrameFile.Frame block) {
    removeFromIndex(block.offset());
    unrecordedBad.add(block.offset());
  }

  private void removeFromIndex(long offset) {
    index.values().removeIf(location -> location.frame().offset() == offset);
  }

  @Override
  public void close() throws IOException {
    frames.close();
  }
}
