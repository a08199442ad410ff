package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One folder's notes, in order. Immutable. */
public final class Timeline {

  private final List<Note> notes;

  Timeline(List<Note> notes) {
    this.notes = List.copyOf(notes);
  }

  List<Note> notes() {
    return notes;
  }

  static Optional<Note.Taken> checkpoint(Note note) {
    return note instanceof Note.RewindBegan e
        ? Optional.of(e.saved())
        : note instanceof Note.Taken taken ? Optional.of(taken) : Optional.empty();
  }

  static Optional<ObjectId> snapshot(Note note) {
    return (note instanceof Note.TurnEnded e
            ? Optional.of(e.snapshot())
            : checkpoint(note).map(Note.Taken::snapshot))
        .map(ObjectId::parse);
  }

  /** Oldest first, without those that rewinds saved. */
  public List<Note.Taken> listed() {
    return all(Note.Taken.class).toList();
  }

  /** The notes that are left without these checkpoints. A rewind that is not settled stays. */
  List<Note> without(Predicate<Note.Taken> unwanted) {
    Set<String> dropped = new HashSet<>();
    notes.stream()
        .filter(note -> !unfinished().equals(Optional.of(note)))
        .flatMap(note -> checkpoint(note).stream())
        .filter(unwanted)
        .forEach(taken -> dropped.add(taken.id()));
    return notes.stream().filter(note -> !dropped.contains(id(note))).toList();
  }

  /** That of the checkpoint which a note is, or is about. */
  private static String id(Note note) {
    return note instanceof Note.TurnEnded e
        ? e.id()
        : note instanceof Note.RewindEnded e ? e.id() : checkpoint(note).orElseThrow().id();
  }

  private <T extends Note> Stream<T> all(Class<T> kind) {
    return notes.stream().filter(kind::isInstance).map(kind::cast);
  }

  public Optional<ObjectId> latestSnapshot() {
    for (int i = notes.size() - 1; i >= 0; i--) {
      Optional<ObjectId> snapshot = snapshot(notes.get(i));
      if (snapshot.isPresent()) {
        return snapshot;
      }
    }
    return Optional.empty();
  }

  Optional<Note.Taken> latestCheckpoint() {
    for (int i = notes.size() - 1; i >= 0; i--) {
      if (checkpoint(notes.get(i)).isPresent()) {
        return checkpoint(notes.get(i));
      }
    }
    return Optional.empty();
  }

  /** The folder's rule for secrets. It only grows, so the latest is the whole. */
  Optional<ObjectId> secrets() {
    return latestCheckpoint().flatMap(Note.Taken::secrets).map(ObjectId::parse);
  }

  /** A rewind with no end. It is the last note, since all other work settles it first. */
  public Optional<Note.RewindBegan> unfinished() {
    return !notes.isEmpty() && notes.get(notes.size() - 1) instanceof Note.RewindBegan e
        ? Optional.of(e)
        : Optional.empty();
  }

  /** The turns whose end was never noted. One is running if its lock is held. */
  public List<Note.Taken> openTurns() {
    Set<String> ended = new HashSet<>();
    all(Note.TurnEnded.class).forEach(e -> ended.add(e.id()));
    return all(Note.Taken.class)
        .filter(taken -> taken.slot().isPresent() && !ended.contains(taken.id()))
        .toList();
  }

  /** The rewinds that were applied, oldest first. */
  public List<Note.RewindBegan> rewinds() {
    Set<String> applied = new HashSet<>();
    all(Note.RewindEnded.class).filter(Note.RewindEnded::applied).forEach(e -> applied.add(e.id()));
    return all(Note.RewindBegan.class).filter(e -> applied.contains(e.saved().id())).toList();
  }

  /** The checkpoints for a user to choose from: also those that hold what a redo overwrote. */
  public List<Note.Taken> offered() {
    Set<String> saved = new HashSet<>();
    rewinds().stream()
        .filter(rewind -> rewind.target().redo() && rewind.overwrote().isPresent())
        .forEach(rewind -> saved.add(rewind.saved().id()));
    return notes.stream()
        .flatMap(
            note ->
                checkpoint(note)
                    .filter(taken -> note instanceof Note.Taken || saved.contains(taken.id()))
                    .stream())
        .toList();
  }

  /**
   * The rewinds that no redo has taken back, oldest first. A redo that overwrote a conflict counts
   * as one; once it is taken back, the rewind that it took back counts again.
   */
  public List<Note.RewindBegan> redoable() {
    List<Note.RewindBegan> all = rewinds();
    Set<String> undone = new HashSet<>();
    Deque<Note.RewindBegan> open = new ArrayDeque<>();
    for (int i = all.size() - 1; i >= 0; i--) {
      Note.RewindBegan rewind = all.get(i);
      if (!undone.contains(rewind.saved().id())) {
        if (rewind.target().redo()) {
          undone.add(rewind.target().checkpoint());
        }
        if (!rewind.target().redo() || rewind.overwrote().isPresent()) {
          open.addFirst(rewind);
        }
      }
    }
    return List.copyOf(open);
  }

  private int indexOf(String checkpoint) {
    for (int i = notes.size() - 1; i >= 0; i--) {
      if (checkpoint(notes.get(i)).filter(taken -> taken.id().equals(checkpoint)).isPresent()) {
        return i;
      }
    }
    return -1;
  }

  private boolean wasApplied(int rewind) {
    return rewind + 1 < notes.size()
        && notes.get(rewind + 1) instanceof Note.RewindEnded e
        && e.applied();
  }

  /**
   * What a rewind to a checkpoint takes back. In a session, that is its own turns and rewinds since
   * then. For the folder alone, or what a failed rewind saved, it is everything.
   */
  public List<Span> since(Note.Taken checkpoint) {
    int from = indexOf(checkpoint.id());
    return from < 0
            || checkpoint.session().isEmpty()
            || (notes.get(from) instanceof Note.RewindBegan && !wasApplied(from))
        ? List.of(new Span.Everything(checkpoint))
        : SessionSpans.of(checkpoint.session(), notes, from);
  }

  /** The forced rewinds that came before a checkpoint. */
  public List<Note.RewindBegan> forcedBefore(Note.Taken checkpoint) {
    return new Timeline(notes.subList(0, Math.max(0, indexOf(checkpoint.id()))))
        .rewinds().stream().filter(rewind -> rewind.overwrote().isPresent()).toList();
  }

  /** Whether no rewind of its session has taken back the code of a checkpoint's turn. */
  public boolean codeStands(Note.Taken checkpoint) {
    int turn = indexOf(checkpoint.id());
    int at = notes.size();
    while (--at > turn) {
      if (notes.get(at) instanceof Note.RewindBegan e
          && wasApplied(at)
          && e.saved().session().equals(checkpoint.session())
          && e.target().scope().hasCode()
          && e.target().file().isEmpty()) {
        int target = indexOf(e.target().checkpoint());
        if (target > turn) {
          // It stands if it did at the moment that the rewind returned to.
          at = Math.min(at, target);
        } else if (!e.target().redo()) {
          return false;
        }
      }
    }
    return true;
  }

  /** The same notes, for the folder under another name. */
  List<Note> in(String folder) {
    return notes.stream().map(note -> in(folder, note)).toList();
  }

  private static Note in(String folder, Note note) {
    if (note instanceof Note.TurnEnded e) {
      return new Note.TurnEnded(e.id(), folder, e.snapshot(), e.report());
    }
    if (note instanceof Note.RewindBegan e) {
      RewindPlan.Target to = e.target();
      return new Note.RewindBegan(
          e.saved().in(folder),
          new RewindPlan.Target(to.checkpoint(), folder, to.scope(), to.file(), to.redo()),
          e.steps(),
          e.move(),
          e.overwrote());
    }
    return note instanceof Note.RewindEnded e
        ? new Note.RewindEnded(e.id(), folder, e.applied())
        : ((Note.Taken) note).in(folder);
  }
}
