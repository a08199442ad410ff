package dev.muster.checkpoint.snapshot.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The input is a store's log. It is tried as it is, and with every checksum made right. */
public final class StoreLogFuzz {
  private static final int HEADER = 25;
  private static final byte[] FRESH = "written after the damage".getBytes(UTF_8);

  private StoreLogFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    for (boolean checksumsRight : List.of(false, true)) {
      Path folder =
          Files.createTempDirectory(Path.of(System.getProperty("fuzz.scratch", "target")), "store");
      try {
        Files.writeString(folder.resolve("format"), "muster-snapshots 1\n");
        Set<ObjectId> named = withRightChecksums(ByteBuffer.wrap(input), folder.resolve("log-1"));
        if (!checksumsRight) {
          Files.write(folder.resolve("log-1"), input);
        }
        check(folder, named);
      } finally {
        try (Stream<Path> files = Files.walk(folder)) {
          for (Path file : files.sorted(Collections.reverseOrder()).toList()) {
            Files.delete(file);
          }
        }
      }
    }
  }

  /** Writes the frames afresh, and gives all in their labels that could be an object's id. */
  private static Set<ObjectId> withRightChecksums(ByteBuffer in, Path log) throws IOException {
    Set<ObjectId> named = new HashSet<>();
    try (FrameFile frames = new FrameFile(log)) {
      while (in.remaining() >= HEADER) {
        ByteBuffer header = ByteBuffer.wrap(take(in, HEADER));
        byte[] label = take(in, header.getChar(7));
        frames.append(header.get(4), label, take(in, header.getChar(11)), false);
        for (int at = 0; header.get(4) == 1 && at + 32 <= label.length; at += 36) {
          named.add(Hashes.get(ByteBuffer.wrap(label, at, 32)));
        }
      }
    }
    return named;
  }

  private static byte[] take(ByteBuffer in, int most) {
    byte[] bytes = new byte[Math.min(most, in.remaining())];
    in.get(bytes);
    return bytes;
  }

  /** Whatever is damaged, the store opens, takes more, and keeps that and all it could read. */
  private static void check(Path folder, Set<ObjectId> named) {
    Set<ObjectId> sound = new HashSet<>(Set.of(Hashes.of(FRESH)));
    long last;
    try (SnapshotStore store = SnapshotStore.onDisk(folder)) {
      last = store.notesAfter(0).stream().mapToLong(SnapshotStore.Note::number).max().orElse(0);
      for (ObjectId id : named) {
        try {
          assertEquals(id, Hashes.of(new Snapshots(store).bytes(id)));
          sound.add(id);
        } catch (MusterException e) {
          assertTrue(e.getMessage().contains("is damaged"), e.getMessage());
        }
      }
      store.put(Map.of(Hashes.of(FRESH), FRESH));
      assertTrue(store.append(last, "next"), "a note is refused");
    }
    try (SnapshotStore store = SnapshotStore.onDisk(folder)) {
      assertEquals(List.of(new SnapshotStore.Note(last + 1, "next")), store.notesAfter(last));
      assertTrue(store.sweep(last + 1, List.of("swept"), sound), "a sweep is refused");
      sound.forEach(id -> assertEquals(id, Hashes.of(store.get(id).orElseThrow())));
    }
  }
}
