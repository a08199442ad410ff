package dev.muster.harness;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore.Note;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every {@link SnapshotStore} must do. Extend it in a JUnit test. */
public abstract class SnapshotStoreContract {
  private final List<SnapshotStore> opened = new ArrayList<>();

  protected SnapshotStoreContract() {}

  /** A store on this test's data, which is empty at first. It is called several times in a test. */
  protected abstract SnapshotStore open();

  private SnapshotStore store() {
    SnapshotStore store = open();
    opened.add(store);
    return store;
  }

  @AfterEach
  void closeStores() {
    opened.forEach(SnapshotStore::close);
  }

  private static ObjectId put(SnapshotStore store, byte[] content) {
    ObjectId id = id(content);
    store.put(Map.of(id, content));
    return id;
  }

  private static ObjectId id(byte[] content) {
    try {
      return ObjectId.parse(
          HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  private static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  @Test
  final void aNewStoreHasNothing() {
    SnapshotStore store = store();
    assertEquals(List.of(), store.notesAfter(0));
    assertFalse(store.has(id(noise(1))));
    assertTrue(store.get(id(noise(1))).isEmpty());
    assertEquals(Optional.empty(), store.damage());
  }

  @Test
  final void objectsOfAnySizeAndNotesOfAnyTextOutliveTheStore() {
    Map<ObjectId, byte[]> objects = new LinkedHashMap<>();
    Stream.of(noise(0), noise(1), noise(4000), noise(3_000_000), new byte[3_000_000])
        .forEach(bytes -> objects.put(id(bytes), bytes));
    String text = "'; -- \"\u00e9\ud83d\ude00\r\n" + "x".repeat(100_000);
    SnapshotStore first = store();
    first.put(objects);
    first.put(objects);
    put(first, new byte[0]);
    assertTrue(first.append(0, text));
    first.close();

    SnapshotStore second = store();
    assertEquals(List.of(new Note(1, text)), second.notesAfter(0));
    objects.forEach((id, bytes) -> assertArrayEquals(bytes, second.get(id).orElseThrow()));
  }

  @Test
  final void aNoteGoesOnlyAfterTheLastAndBringsItsObjectsToOtherStores() {
    SnapshotStore one = store();
    SnapshotStore other = store();
    assertTrue(other.append(0, "first"));
    ObjectId id = put(one, noise(10));
    assertFalse(one.append(0, "late"));
    assertFalse(one.append(2, "early"));
    assertTrue(one.append(1, "second"));

    assertEquals(List.of(new Note(2, "second")), other.notesAfter(1));
    assertTrue(other.has(id));
  }

  @Test
  final void aSweepKeepsJustWhatItIsToldToForEveryStore() {
    SnapshotStore one = store();
    SnapshotStore other = store();
    ObjectId kept = id(noise(10));
    ObjectId dropped = id(noise(20));
    one.put(Map.of(kept, noise(10), dropped, noise(20)));
    assertTrue(one.append(0, "old"));
    assertEquals(1, other.notesAfter(0).size());
    assertFalse(one.sweep(0, List.of("stale"), Set.of()));
    assertTrue(one.has(dropped));

    assertTrue(one.sweep(1, List.of("a", "b"), Set.of(kept, id(noise(30)))));
    assertFalse(other.append(1, "late"));
    for (SnapshotStore store : List.of(one, other, store())) {
      assertEquals(List.of(new Note(2, "a"), new Note(3, "b")), store.notesAfter(0));
      assertArrayEquals(noise(10), store.get(kept).orElseThrow());
      assertFalse(store.has(dropped));
    }
    assertTrue(other.append(3, "next"));
  }

  @Test
  final void aLockHasOneHolderAndAnyName() {
    String name = "folder /../a b/\u00e9" + "x".repeat(500);
    SnapshotStore one = store();
    SnapshotStore other = store();
    SnapshotStore.Lock held = one.tryLock(name).orElseThrow();
    assertTrue(one.tryLock(name).isEmpty());
    assertTrue(other.tryLock(name).isEmpty());
    other.tryLock(name + "2").orElseThrow().close();
    assertTrue(other.append(0, "a lock holds up nothing else"));

    held.close();
    try (SnapshotStore.Lock next = other.tryLock(name).orElseThrow()) {
      held.close();
      assertTrue(one.tryLock(name).isEmpty());
    }
  }

  @Test
  final void aHintIsTheLastOneOrNone() {
    SnapshotStore store = store();
    store.saveHint("a", noise(50));
    store.saveHint("a", noise(5));
    assertArrayEquals(noise(5), store().loadHint("a").orElse(noise(5)));
    assertTrue(store.loadHint("b").isEmpty());
  }

  @Test
  final void writersAtOnceLoseNothing() throws InterruptedException, ExecutionException {
    List<SnapshotStore> stores = List.of(store(), store());
    List<Callable<Boolean>> writers = new ArrayList<>();
    for (int n = 1; n <= 40; n++) {
      SnapshotStore store = stores.get(n % 2);
      int length = n;
      writers.add(
          () -> {
            put(store, noise(length));
            return IntStream.range(0, 1000)
                .anyMatch(
                    attempt -> store.append(store.notesAfter(0).size(), Integer.toString(length)));
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<Boolean> written : threads.invokeAll(writers)) {
        assertTrue(written.get());
      }
    } finally {
      threads.shutdown();
    }
    SnapshotStore reader = store();
    assertEquals(40, reader.notesAfter(0).stream().map(Note::text).distinct().count());
    for (int n = 1; n <= 40; n++) {
      assertArrayEquals(noise(n), reader.get(id(noise(n))).orElseThrow());
    }
  }
}
