package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.rewind.domain.Edit;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One folder's notes, in order. Immutable. */
public final class Timeline {

  private static final String SHARED =
      "another session's turn ran here at the same time, and what it changed meanwhile goes too";

  private final List<Note> notes;

  /** A stretch of time whose changes are to be taken back. */
  public sealed interface Span {}

  /**
   * Whatever changed between two snapshots.
   *
   * @param to empty for the present
   * @param doubt why some of that may not be the agent's
   */
  public record Between(
      ObjectId from, Optional<ObjectId> to, Edit.Origin origin, Optional<String> doubt)
      implements Span {}

  /** What a rewind wrote. */
  public record Written(ObjectId steps) implements Span {}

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

  /** The rewinds that no redo has taken back, oldest first. */
  public List<Note.RewindBegan> redoable() {
    Map<String, Note.RewindBegan> open = new LinkedHashMap<>();
    for (Note.RewindBegan rewind : rewinds()) {
      if (rewind.target().redo()) {
        open.remove(rewind.target().checkpoint());
      } else {
        open.put(rewind.saved().id(), rewind);
      }
    }
    return List.copyOf(open.values());
  }

  /**
   * What a rewind to a checkpoint takes back. In a session, that is its own turns and rewinds since
   * then. For the folder alone, or a checkpoint that a rewind saved, it is everything.
   */
  public List<Span> since(Note.Taken checkpoint) {
    int from = notes.indexOf(checkpoint);
    if (from < 0 || checkpoint.session().isEmpty()) {
      return List.of(
          new Between(
              ObjectId.parse(checkpoint.snapshot()),
              Optional.empty(),
              Edit.Origin.WORK,
              Optional.empty()));
    }
    List<Span> spans = new ArrayList<>();
    for (int i = from; i < notes.size(); i++) {
      if (notes.get(i) instanceof Note.Taken e
          && e.slot().isPresent()
          && e.session().equals(checkpoint.session())) {
        spans.add(turn(i, e));
      } else if (notes.get(i) instanceof Note.RewindEnded e
          && e.applied()
          && notes.get(i - 1) instanceof Note.RewindBegan began
          && began.saved().session().equals(checkpoint.session())) {
        spans.add(new Written(ObjectId.parse(began.steps())));
      }
    }
    return spans;
  }

  private Span turn(int start, Note.Taken turn) {
    ObjectId from = ObjectId.parse(turn.snapshot());
    Optional<ObjectId> next = Optional.empty();
    // A turn that found the first lock taken began while another was running.
    boolean shared = turn.slot().orElseThrow() > 0;
    for (Note note : notes.subList(start + 1, notes.size())) {
      if (note instanceof Note.TurnEnded e && e.id().equals(turn.id())) {
        return new Between(
            from, snapshot(e), Edit.Origin.WORK, shared ? Optional.of(SHARED) : Optional.empty());
      }
      shared |= note instanceof Note.Taken other && other.slot().isPresent();
      next = next.isPresent() ? next : snapshot(note);
    }
    return new Between(
        from,
        next,
        Edit.Origin.UNKNOWN,
        Optional.of(
            "the end of turn "
                + turn.id()
                + " was never recorded, so edits made after it cannot be told from its own, and all are conflicts"));
  }
}
