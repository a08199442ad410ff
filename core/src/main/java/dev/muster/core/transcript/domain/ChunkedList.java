package dev.muster.core.transcript.domain;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * An immutable list whose changed copies share all but one chunk with it. So a change costs little
 * however long the list is, and so does finding where two versions differ.
 */
final class ChunkedList<T> extends AbstractList<T> implements RandomAccess {
  private static final int CHUNK = 256;

  private final List<List<T>> chunks;
  private final int size;

  ChunkedList() {
    this(List.of(), 0);
  }

  private ChunkedList(List<List<T>> chunks, int size) {
    this.chunks = chunks;
    this.size = size;
  }

  @Override
  public T get(int index) {
    return chunks.get(Objects.checkIndex(index, size) / CHUNK).get(index % CHUNK);
  }

  @Override
  public int size() {
    return size;
  }

  ChunkedList<T> plus(T item) {
    return with(size, item);
  }

  /** With an item in place of another; or added, at the index after the last. */
  ChunkedList<T> with(int index, T item) {
    int at = index / CHUNK;
    List<T> chunk = at < chunks.size() ? chunks.get(at) : List.of();
    return new ChunkedList<>(
        with(chunks, at, with(chunk, index % CHUNK, item)), Math.max(size, index + 1));
  }

  private static <E> List<E> with(List<E> list, int index, E item) {
    List<E> copy = new ArrayList<>(list);
    if (index < list.size()) {
      copy.set(index, item);
    } else {
      copy.add(item);
    }
    return copy;
  }

  /** How many items both lists begin with. */
  @SuppressWarnings("ReferenceEquality") // A chunk that is shared need not be read.
  int commonPrefix(ChunkedList<T> other) {
    int both = Math.min(size, other.size);
    int same = 0;
    while (same < both) {
      if (chunks.get(same / CHUNK) == other.chunks.get(same / CHUNK)) {
        same += CHUNK;
      } else if (Objects.equals(get(same), other.get(same))) {
        same++;
      } else {
        break;
      }
    }
    return Math.min(same, both);
  }
}
