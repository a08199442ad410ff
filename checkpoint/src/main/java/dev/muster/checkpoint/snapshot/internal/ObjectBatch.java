package dev.muster.checkpoint.snapshot.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Gathers objects until there are enough to compress well together. Not thread-safe. */
public final class ObjectBatch {
  private static final int BYTES = 128 * 1024;

  private final Consumer<Map<ObjectId, byte[]>> sink;
  private Map<ObjectId, byte[]> objects = new LinkedHashMap<>();
  private long bytes;

  public ObjectBatch(Consumer<Map<ObjectId, byte[]>> sink) {
    this.sink = sink;
  }

  public void add(ObjectId id, byte[] content) {
    if (content.length >= BYTES) {
      // Alone, so that reading a small neighbour does not inflate it.
      sink.accept(Map.of(id, content));
    } else if (objects.put(id, content) == null) {
      bytes += content.length;
      if (bytes >= BYTES) {
        flush();
      }
    }
  }

  public void flush() {
    if (!objects.isEmpty()) {
      Map<ObjectId, byte[]> full = objects;
      objects = new LinkedHashMap<>();
      bytes = 0;
      sink.accept(full);
    }
  }
}
