package dev.muster.checkpoint.snapshot.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.internal.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The default store. Processes take turns, under a lock, to add to one {@link StoreLog}; a sweep
 * writes what is kept into the next generation and renames it into place.
 */
public final class DiskStore implements SnapshotStore {
  private static final Duration LOCK_LIMIT = Duration.ofMinutes(5);

  private final StoreFolder folder;
  private volatile @Nullable StoreLog log;
  private long generation;
  private boolean closed;

  public DiskStore(Path path) {
    folder = new StoreFolder(path);
  }

  private interface IoCall<T> {
    T call() throws IOException;
  }

  private interface LogCall<T> {
    T with(StoreLog log) throws IOException;
  }

  @Override
  public boolean has(ObjectId id) {
    StoreLog open = log;
    if (open == null) {
      open = current().orElse(null);
    }
    return open != null && open.has(id);
  }

  @Override
  public void put(Map<ObjectId, byte[]> objects) {
    CompressedBlock block = CompressedBlock.of(objects);
    locked(open -> add(open, block));
  }

  @Override
  public synchronized Optional<byte[]> get(ObjectId id) {
    if (!has(id)) {
      return Optional.empty();
    }
    Optional<byte[]> bytes = io(() -> requireNonNull(log).get(id));
    if (bytes.isEmpty()) {
      throw new MusterException(
          "the snapshot store " + folder.path + " is damaged: a block does not match its checksum");
    }
    return bytes;
  }

  @Override
  public synchronized List<Note> notesAfter(long number) {
    return current().map(open -> open.notesAfter(number)).orElse(List.of());
  }

  @Override
  public boolean append(long after, String text) {
    return locked(
        open -> {
          if (open.lastNote() != after) {
            return false;
          }
          open.add(new Note(after + 1, text), true);
          return true;
        });
  }

  @Override
  public boolean sweep(long after, List<String> notes, Set<ObjectId> keep) {
    return locked(
        open -> {
          if (open.lastNote() != after) {
            return false;
          }
          try {
            writeNext(open, after, notes, keep);
            AtomicFile.rename(folder.nextLog(), folder.log(generation + 1));
            // The old log is deleted next, so here a name that may not last is a failure.
            AtomicFile.syncFolder(folder.path);
          } finally {
            StoreFolder.discard(folder.nextLog());
          }
          folder.dropHints();
          catchUp();
          return true;
        });
  }

  private void writeNext(StoreLog old, long after, List<String> notes, Set<ObjectId> keep)
      throws IOException {
    Files.deleteIfExists(folder.nextLog());
    try (StoreLog next = new StoreLog(folder.nextLog())) {
      ObjectBatch batch =
          new ObjectBatch(objects -> io(() -> add(next, CompressedBlock.of(objects))));
      for (List<ObjectId> block : old.byBlock(keep)) {
        for (ObjectId id : block) {
          old.get(id).ifPresent(bytes -> batch.add(id, bytes));
        }
      }
      batch.flush();
      for (int i = 1; i <= notes.size(); i++) {
        next.add(new Note(after + i, notes.get(i - 1)), i == notes.size());
      }
    }
  }

  private static boolean add(StoreLog log, CompressedBlock block) throws IOException {
    log.add(block);
    return true;
  }

  @Override
  public Optional<Lock> tryLock(String name) {
    return io(
        () -> {
          folder.create();
          return folder.tryLock("caller " + name);
        });
  }

  @Override
  public void saveHint(String name, byte[] hint) {
    byte[] summed =
        ByteBuffer.allocate(4 + hint.length).putInt(FrameFile.sum(hint)).put(hint).array();
    try {
      folder.create();
      Files.write(folder.hint(name), summed);
    } catch (IOException e) {
      StoreFolder.discard(folder.hint(name));
    }
  }

  @Override
  public Optional<byte[]> loadHint(String name) {
    try {
      byte[] summed = Files.readAllBytes(folder.hint(name));
      return summed.length < 4
          ? Optional.empty()
          : Optional.of(Arrays.copyOfRange(summed, 4, summed.length))
              .filter(hint -> FrameFile.sum(hint) == ByteBuffer.wrap(summed).getInt());
    } catch (IOException none) {
      return Optional.empty();
    }
  }

  @Override
  public boolean hasLeftovers() {
    StoreLog open = log;
    return open != null && open.hadLeftovers();
  }

  @Override
  public synchronized Optional<String> damage() {
    return Optional.ofNullable(log)
        .filter(open -> open.unreadable() > 0)
        .map(
            open ->
                "the snapshot store "
                    + folder.path
                    + " is damaged: "
                    + open.unreadable()
                    + " bytes of its log could not be read");
  }

  @Override
  public synchronized void close() {
    StoreLog open = log;
    if (open != null && open.hasUnrecordedDamage()) {
      try {
        locked(
            latest -> {
              latest.recordBadBlocks();
              return true;
            });
      } catch (MusterException e) {
        // Whoever next reads those blocks finds the damage again.
      }
    }
    io(this::closeLog);
    closed = true;
  }

  private boolean closeLog() throws IOException {
    StoreLog open = log;
    log = null;
    if (open != null) {
      open.close();
    }
    return true;
  }

  /** The log with all that others have added; empty, with nothing created, if there is no store. */
  private synchronized Optional<StoreLog> current() {
    StoreLog open = log;
    if (open != null && io(() -> !open.hasMore() && !isSuperseded())) {
      return Optional.of(open);
    }
    return io(folder::exists) ? Optional.of(locked(latest -> latest)) : Optional.empty();
  }

  private boolean isSuperseded() {
    return folder.log(generation + 1).toFile().exists()
        || !folder.log(generation).toFile().exists();
  }

  private synchronized <T> T locked(LogCall<T> work) {
    if (closed) {
      throw new IllegalStateException("the snapshot store is closed");
    }
    return io(
        () -> {
          folder.create();
          try (Lock held = awaitLock()) {
            return work.with(catchUp());
          }
        });
  }

  private StoreLog catchUp() throws IOException {
    StoreLog open = log;
    if (open == null || isSuperseded()) {
      closeLog();
      generation = folder.removeOldLogs();
      open = new StoreLog(folder.log(generation));
      try {
        AtomicFile.syncFolder(folder.path);
        open.readNew();
      } catch (IOException | RuntimeException e) {
        open.close();
        throw e;
      }
      log = open;
    } else {
      open.readNew();
    }
    return open;
  }

  private Lock awaitLock() throws IOException {
    long deadline = System.nanoTime() + LOCK_LIMIT.toNanos();
    for (long pause = 100_000; ; pause = Math.min(pause * 2, 10_000_000)) {
      Optional<Lock> held = folder.tryLock("log");
      if (held.isPresent()) {
        return held.get();
      }
      if (Thread.currentThread().isInterrupted() || System.nanoTime() - deadline > 0) {
        throw new IOException("another process has kept it locked for too long");
      }
      LockSupport.parkNanos(pause);
    }
  }

  private <T> T io(IoCall<T> work) {
    try {
      return work.call();
    } catch (IOException e) {
      throw new MusterException(
          "the snapshot store " + folder.path + " cannot be used: " + Failures.describe(e), e);
    }
  }
}
