package dev.muster.checkpoint;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A real store whose disk can fill, and that counts what is put in it. */
final class WatchedStore implements SnapshotStore {
  private final SnapshotStore real;
  final AtomicLong objects = new AtomicLong();
  volatile Predicate<String> full = note -> false;
  volatile UnaryOperator<Optional<byte[]>> reading = bytes -> bytes;
  volatile Consumer<byte[]> onPut = bytes -> {};
  volatile Runnable afterPut = () -> {};
  volatile Runnable beforeSweep = () -> {};

  WatchedStore(Path folder) {
    real = SnapshotStore.onDisk(folder);
  }

  private void write(String what) {
    if (full.test(what)) {
      throw new MusterException("No space left on device");
    }
  }

  @Override
  public boolean has(ObjectId id) {
    return real.has(id);
  }

  @Override
  public void put(Map<ObjectId, byte[]> added) {
    write("objects");
    objects.addAndGet(added.size());
    added.values().forEach(onPut);
    real.put(added);
    afterPut.run();
  }

  @Override
  public Optional<byte[]> get(ObjectId id) {
    return reading.apply(real.get(id));
  }

  @Override
  public List<Note> notesAfter(long number) {
    return real.notesAfter(number);
  }

  @Override
  public boolean append(long after, String text) {
    write(text);
    return real.append(after, text);
  }

  @Override
  public boolean sweep(long after, List<String> notes, Set<ObjectId> keep) {
    beforeSweep.run();
    return real.sweep(after, notes, keep);
  }

  @Override
  public Optional<Lock> tryLock(String name) {
    return real.tryLock(name);
  }

  @Override
  public void close() {
    real.close();
  }
}
