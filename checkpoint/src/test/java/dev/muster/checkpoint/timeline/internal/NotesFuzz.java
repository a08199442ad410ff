package dev.muster.checkpoint.timeline.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import java.util.List;

/** The input is a store's notes, one on each line. */
public final class NotesFuzz {
  private NotesFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    SnapshotStore store = SnapshotStore.inMemory();
    long count = 0;
    for (String note : new String(input, UTF_8).lines().toList()) {
      store.append(count++, note);
    }
    List<Timeline> timelines;
    try {
      timelines = new Timelines(store, new Snapshots(store)).all();
    } catch (MusterException refused) {
      assertTrue(refused.getMessage().contains("of the snapshot store"), refused.getMessage());
      return;
    }
    timelines.forEach(NotesFuzz::use);
  }

  /** Notes that were taken in must answer every question: it is too late to refuse them. */
  private static void use(Timeline timeline) {
    assertTrue(timeline.rewinds().containsAll(timeline.redoable()), "a redo of no rewind");
    assertTrue(
        timeline.openTurns().stream().allMatch(turn -> turn.slot().orElseThrow() >= 0),
        "a slot below zero");
    timeline.entries().forEach(TimelineEntry::snapshotId);
    timeline.unfinished().ifPresent(rewind -> ObjectId.parse(rewind.steps()));
    for (TimelineEntry.Taken taken : timeline.checkpoints().stream().limit(5).toList()) {
      assertTrue(timeline.latestSnapshot().isPresent(), "a checkpoint with no snapshot");
      assertTrue(timeline.since(taken).size() <= timeline.entries().size(), "spans with no note");
      assertFalse(
          new CheckpointValue(taken, true, true).folder().toString().isEmpty(), "no folder");
    }
  }
}
