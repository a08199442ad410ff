package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.text.internal.Excerpts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** The store's notes, read so far and sorted by folder. Thread-safe; its methods may block. */
public final class Catalog {
  private static final int ATTEMPTS = 1000;

  private final SnapshotStore store;
  private final EventCodec<Note> codec = new EventCodec<>(Note.class);
  private final Map<String, List<Note>> folders = new LinkedHashMap<>();
  private final Map<String, Note.Taken> checkpoints = new HashMap<>();
  private long last;
  private long sweeps;

  Catalog(SnapshotStore store) {
    this.store = store;
  }

  /** All timelines, as of one note. */
  record Whole(long last, List<Timeline> timelines) {}

  /** Reads what others have added. Gives how many sweeps it has now seen. */
  synchronized long refresh() {
    for (SnapshotStore.Note stored : store.notesAfter(last)) {
      add(decode(stored));
      last = stored.number();
    }
    return sweeps;
  }

  private void add(Note note) {
    if (note instanceof Note.Swept) {
      folders.clear();
      checkpoints.clear();
      sweeps++;
      return;
    }
    Optional<Note.Taken> checkpoint = Timeline.checkpoint(note);
    checkpoint.ifPresent(taken -> checkpoints.put(taken.id(), taken));
    String folder =
        note instanceof Note.TurnEnded e
            ? e.folder()
            : note instanceof Note.RewindEnded e ? e.folder() : checkpoint.orElseThrow().folder();
    folders.computeIfAbsent(folder, first -> new ArrayList<>()).add(note);
  }

  public synchronized Timeline timeline(String folder) {
    return new Timeline(folders.getOrDefault(folder, List.of()));
  }

  synchronized List<String> folders() {
    return List.copyOf(folders.keySet());
  }

  synchronized Whole whole() {
    refresh();
    return new Whole(last, folders.values().stream().map(Timeline::new).toList());
  }

  /** Every folder's timeline, as it is now. */
  public List<Timeline> timelines() {
    return whole().timelines();
  }

  /** Throws a {@link MusterException} if there is none. */
  public synchronized Note.Taken find(String id) {
    refresh();
    Note.Taken found = checkpoints.get(id);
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

  /**
   * Stores a note.
   *
   * @param sweepsSeen as it was before the objects that the note needs were stored; empty if it
   *     needs none
   */
  synchronized void append(Note note, OptionalLong sweepsSeen) {
    String text = encode(note);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (sweeps != sweepsSeen.orElse(sweeps)) {
        throw new MusterException("the snapshot store was cleaned meanwhile; try again");
      }
      if (store.append(last, text)) {
        add(note);
        last++;
        return;
      }
      refresh();
    }
    throw new MusterException("the snapshot store has too many writers to get a note in");
  }

  /** A note is its version, its type and its JSON, with a space between each. */
  String encode(Note note) {
    Journal.Event event = codec.encode(note, Instant.EPOCH);
    return event.version() + " " + event.type() + " " + event.json();
  }

  private Note decode(SnapshotStore.Note stored) {
    String[] parts = stored.text().split(" ", 3);
    if (parts.length < 3 || !parts[0].matches("[1-9]\\d{0,8}")) {
      throw new MusterException(
          "note " + stored.number() + " of the snapshot store is not Muster's");
    }
    Note note =
        codec.decode(
            "the snapshot store",
            new Journal.Entry(
                stored.number(),
                new Journal.Event(parts[1], Integer.parseInt(parts[0]), Instant.EPOCH, parts[2])));
    try {
      check(note);
    } catch (IllegalArgumentException e) {
      throw new MusterException(
          "note "
              + stored.number()
              + " of the snapshot store is damaged: "
              + Excerpts.line(String.valueOf(e.getMessage()), 200),
          e);
    }
    return note;
  }

  /** Ids and folders are stored as text, and whoever uses a note later takes them on trust. */
  private static void check(Note note) {
    Timeline.snapshot(note);
    if (note instanceof Note.RewindBegan began) {
      ObjectId.parse(began.steps());
    }
    Optional<Note.Taken> taken = Timeline.checkpoint(note);
    taken.flatMap(Note.Taken::secrets).ifPresent(ObjectId::parse);
    taken.flatMap(Note.Taken::slot).ifPresent(slot -> Preconditions.atLeast(0, "its slot", slot));
    if (taken.filter(one -> one.folder().isEmpty() || one.folder().contains("\0")).isPresent()) {
      throw new IllegalArgumentException("it names no folder");
    }
  }
}
