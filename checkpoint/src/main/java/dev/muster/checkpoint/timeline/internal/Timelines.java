package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.checkpoint.timeline.internal.TimelineEntry.Taken;
import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.text.internal.Excerpts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/**
 * Every folder's timeline, read from and written to the store's notes. Thread-safe; its methods may
 * block.
 */
public final class Timelines {
  private static final int APPEND_ATTEMPTS = 1000;
  private static final int REWRITE_ATTEMPTS = 10;

  private final SnapshotStore store;
  private final Snapshots snapshots;
  private final EventCodec<TimelineEntry> codec = new EventCodec<>(TimelineEntry.class);
  private final Map<String, List<TimelineEntry>> folders = new LinkedHashMap<>();
  private final Map<String, Taken> checkpoints = new HashMap<>();
  private long last;
  private long sweeps;

  public Timelines(SnapshotStore store, Snapshots snapshots) {
    this.store = store;
    this.snapshots = snapshots;
  }

  /** Reads what others have added. Gives how many sweeps it has now seen. */
  synchronized long refresh() {
    for (SnapshotStore.Note stored : store.notesAfter(last)) {
      add(decode(stored));
      last = stored.number();
    }
    return sweeps;
  }

  private void add(TimelineEntry entry) {
    if (entry instanceof TimelineEntry.Swept) {
      folders.clear();
      checkpoints.clear();
      sweeps++;
      return;
    }
    entry.checkpoint().ifPresent(taken -> checkpoints.put(taken.id(), taken));
    List<TimelineEntry> entries =
        folders.computeIfAbsent(entry.folder(), first -> new ArrayList<>());
    // A turn's end that is recorded again replaces the first record.
    if (entry instanceof TimelineEntry.TurnEnded && Timeline.endsWithEndOf(entries, entry.id())) {
      entries.remove(entries.size() - 1);
    }
    entries.add(entry);
  }

  public synchronized Timeline of(String folder) {
    return new Timeline(folders.getOrDefault(folder, List.of()));
  }

  synchronized List<String> folders() {
    return List.copyOf(folders.keySet());
  }

  /** Every folder's timeline, as it is now. */
  public synchronized List<Timeline> all() {
    refresh();
    return folders.values().stream().map(Timeline::new).toList();
  }

  /** Publishes the damage that the store has found, if any. */
  public void reportDamage(ProgressMonitor monitor) {
    store
        .damage()
        .map(how -> new CheckpointEvent.Damaged(how + ", so checkpoints may be missing"))
        .ifPresent(monitor::publish);
  }

  /** Throws a {@link MusterException} if there is none. */
  public synchronized Taken find(String id) {
    refresh();
    Taken found = checkpoints.get(id);
    if (found == null) {
      String missing = "there is no checkpoint '" + Excerpts.line(id, 80) + "'";
      // A damaged store may have had it.
      throw store
          .damage()
          .map(damage -> new MusterException(missing + "; " + damage))
          .orElseGet(() -> new UnknownIdException(missing));
    }
    return found;
  }

  /** Stores an entry that needs no objects. */
  public void append(TimelineEntry entry) {
    append(entry, OptionalLong.empty());
  }

  /**
   * Stores an entry whose objects were stored while this folder was locked. Throws if the call was
   * cancelled, or if a sweep may have dropped those objects since.
   */
  public void append(TimelineEntry entry, LockedFolder folder) {
    folder.monitor().checkCancelled();
    append(entry, OptionalLong.of(folder.sweeps()));
  }

  private synchronized void append(TimelineEntry entry, OptionalLong sweepsSeen) {
    String text = encode(entry);
    for (int attempt = 0; attempt < APPEND_ATTEMPTS; attempt++) {
      if (sweeps != sweepsSeen.orElse(sweeps)) {
        throw new MusterException("the snapshot store was cleaned meanwhile; try again");
      }
      if (store.append(last, text)) {
        add(entry);
        last++;
        return;
      }
      refresh();
    }
    throw new MusterException("the snapshot store has too many writers to get a note in");
  }

  /**
   * Replaces each timeline's entries, and frees all that the new ones do not need. Others may go on
   * appending meanwhile. Gives how many checkpoints went.
   */
  int rewrite(Function<Timeline, List<TimelineEntry>> change, ProgressMonitor monitor) {
    for (int attempt = 0; attempt < REWRITE_ATTEMPTS; attempt++) {
      List<Timeline> before;
      long lastRead;
      synchronized (this) {
        before = all();
        lastRead = last;
      }
      List<TimelineEntry> kept = new ArrayList<>(List.of(new TimelineEntry.Swept()));
      before.forEach(timeline -> kept.addAll(change.apply(timeline)));
      Set<ObjectId> needed = neededObjects(kept, monitor);
      if (store.sweep(lastRead, kept.stream().map(this::encode).toList(), needed)) {
        refresh();
        return before.stream().mapToInt(timeline -> timeline.checkpoints().size()).sum()
            - new Timeline(kept).checkpoints().size();
      }
    }
    throw new MusterException("the snapshot store is too busy to be cleaned now");
  }

  private Set<ObjectId> neededObjects(List<TimelineEntry> entries, ProgressMonitor monitor) {
    Set<ObjectId> needed = new HashSet<>();
    Set<ObjectId> treesRead = new HashSet<>();
    for (TimelineEntry entry : entries) {
      monitor.checkCancelled();
      entry.snapshotId().ifPresent(tree -> snapshots.collectObjects(tree, needed, treesRead));
      entry.checkpoint().flatMap(Taken::secrets).map(ObjectId::parse).ifPresent(needed::add);
      if (entry instanceof TimelineEntry.RewindBegan e && store.has(ObjectId.parse(e.steps()))) {
        needed.add(ObjectId.parse(e.steps()));
        snapshots.changes(ObjectId.parse(e.steps())).stream()
            .flatMap(Snapshots::objects)
            .forEach(needed::add);
      }
    }
    return needed;
  }

  /** A note is its version, its type and its JSON, with a space between each. */
  private String encode(TimelineEntry entry) {
    Journal.Event event = codec.encode(entry, Instant.EPOCH);
    return event.version() + " " + event.type() + " " + event.json();
  }

  private TimelineEntry decode(SnapshotStore.Note stored) {
    String[] parts = stored.text().split(" ", 3);
    if (parts.length < 3 || !parts[0].matches("[1-9]\\d{0,8}")) {
      throw new MusterException(
          "note " + stored.number() + " of the snapshot store is not Muster's");
    }
    TimelineEntry entry =
        codec.decode(
            "the snapshot store",
            new Journal.Entry(
                stored.number(),
                new Journal.Event(parts[1], Integer.parseInt(parts[0]), Instant.EPOCH, parts[2])));
    try {
      check(entry);
    } catch (IllegalArgumentException e) {
      throw new MusterException(
          "note "
              + stored.number()
              + " of the snapshot store is damaged: "
              + Excerpts.line(String.valueOf(e.getMessage()), 200),
          e);
    }
    return entry;
  }

  /** Ids and folders are stored as text, and whoever uses an entry later does not check them. */
  private static void check(TimelineEntry entry) {
    entry.snapshotId();
    if (entry instanceof TimelineEntry.RewindBegan began) {
      ObjectId.parse(began.steps());
    }
    Optional<Taken> taken = entry.checkpoint();
    taken.flatMap(Taken::secrets).ifPresent(ObjectId::parse);
    taken.flatMap(Taken::slot).ifPresent(slot -> Preconditions.atLeast(0, "its slot", slot));
    if (taken.filter(one -> one.folder().isEmpty() || one.folder().contains("\0")).isPresent()) {
      throw new IllegalArgumentException("it names no folder");
    }
  }
}
