package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.timeline.internal.TimelineEntry.RewindBegan;
import dev.muster.checkpoint.timeline.internal.TimelineEntry.RewindEnded;
import dev.muster.checkpoint.timeline.internal.TimelineEntry.Taken;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One folder's entries, in order. Immutable. */
public record Timeline(List<TimelineEntry> entries) {
  public Timeline {
    entries = List.copyOf(entries);
  }

  /** Oldest first, without those that rewinds saved. */
  public List<Taken> checkpoints() {
    return all(Taken.class).toList();
  }

  /** The entries that are left without these checkpoints. An unfinished rewind stays. */
  List<TimelineEntry> without(Predicate<Taken> unwanted) {
    Set<String> dropped = new HashSet<>();
    entries.stream()
        .filter(entry -> !unfinished().equals(Optional.of(entry)))
        .flatMap(entry -> entry.checkpoint().stream())
        .filter(unwanted)
        .forEach(taken -> dropped.add(taken.id()));
    return entries.stream().filter(entry -> !dropped.contains(entry.id())).toList();
  }

  private <T extends TimelineEntry> Stream<T> all(Class<T> kind) {
    return entries.stream().filter(kind::isInstance).map(kind::cast);
  }

  public Optional<ObjectId> latestSnapshot() {
    return latest(TimelineEntry::snapshotId);
  }

  Optional<Taken> latestCheckpoint() {
    return latest(TimelineEntry::checkpoint);
  }

  private <T> Optional<T> latest(Function<TimelineEntry, Optional<T>> part) {
    for (int i = entries.size() - 1; i >= 0; i--) {
      Optional<T> found = part.apply(entries.get(i));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** The folder's rule for secrets. It only grows, so the latest is the whole. */
  Optional<ObjectId> secrets() {
    return latestCheckpoint().flatMap(Taken::secrets).map(ObjectId::parse);
  }

  /** A rewind with no end. It is the last entry, since all other work recovers it first. */
  public Optional<RewindBegan> unfinished() {
    return !entries.isEmpty() && entries.get(entries.size() - 1) instanceof RewindBegan e
        ? Optional.of(e)
        : Optional.empty();
  }

  static boolean endsWithEndOf(List<TimelineEntry> entries, String turn) {
    return !entries.isEmpty()
        && entries.get(entries.size() - 1) instanceof TimelineEntry.TurnEnded e
        && e.id().equals(turn);
  }

  /** The turns whose end was never recorded. One is running if its lock is held. */
  public List<Taken> openTurns() {
    Set<String> ended = new HashSet<>();
    all(TimelineEntry.TurnEnded.class).forEach(e -> ended.add(e.id()));
    return all(Taken.class)
        .filter(taken -> taken.slot().isPresent() && !ended.contains(taken.id()))
        .toList();
  }

  /** The rewinds that were applied, oldest first. */
  public List<RewindBegan> rewinds() {
    Set<String> applied = new HashSet<>();
    all(RewindEnded.class).filter(RewindEnded::applied).forEach(e -> applied.add(e.id()));
    return all(RewindBegan.class).filter(e -> applied.contains(e.id())).toList();
  }

  /** The checkpoints for a user to choose from: also those that hold what a redo overwrote. */
  public List<Taken> listable() {
    Set<String> saved = new HashSet<>();
    rewinds().stream()
        .filter(rewind -> rewind.target().redo() && rewind.overwrote().isPresent())
        .forEach(rewind -> saved.add(rewind.id()));
    return entries.stream()
        .filter(entry -> entry instanceof Taken || saved.contains(entry.id()))
        .flatMap(entry -> entry.checkpoint().stream())
        .toList();
  }

  /**
   * The rewinds that no redo has taken back, oldest first. A redo that overwrote a conflict counts
   * as one; once it is taken back, the rewind that it took back counts again.
   */
  public List<RewindBegan> redoable() {
    List<RewindBegan> all = rewinds();
    Set<String> undone = new HashSet<>();
    Deque<RewindBegan> open = new ArrayDeque<>();
    for (int i = all.size() - 1; i >= 0; i--) {
      RewindBegan rewind = all.get(i);
      if (!undone.contains(rewind.id()) && rewind.apply().isEmpty()) {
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

  /** The notes of the applies that no rewind of the whole folder has gone back past, in order. */
  public List<String> notesOfApplies() {
    List<RewindBegan> applies = new ArrayList<>();
    for (RewindBegan rewind : rewinds()) {
      RewindBegan.Target to = rewind.target();
      if (rewind.apply().isPresent()) {
        applies.add(rewind);
      } else if (rewind.saved().session().isEmpty() && to.file().isEmpty() && !to.redo()) {
        applies.removeIf(apply -> indexOf(apply.id()) >= indexOf(to.checkpoint()));
      }
    }
    return applies.stream().map(apply -> apply.apply().orElseThrow().note()).toList();
  }

  private int indexOf(String checkpoint) {
    for (int i = entries.size() - 1; i >= 0; i--) {
      if (entries.get(i).checkpoint().filter(taken -> taken.id().equals(checkpoint)).isPresent()) {
        return i;
      }
    }
    return -1;
  }

  private boolean wasApplied(int rewind) {
    return rewind + 1 < entries.size()
        && entries.get(rewind + 1) instanceof TimelineEntry.RewindEnded e
        && e.applied();
  }

  /**
   * What a rewind to a checkpoint takes back. In a session, that is its own turns and rewinds since
   * then. For what an apply saved, it is what applies and the folder's rewinds have written since.
   * For the folder alone, or what a failed rewind saved, it is everything.
   */
  public List<Span> since(Taken checkpoint) {
    int from = indexOf(checkpoint.id());
    boolean isApply =
        from >= 0 && entries.get(from) instanceof RewindBegan e && e.apply().isPresent();
    return from < 0
            || (checkpoint.session().isEmpty() && !isApply)
            || (entries.get(from) instanceof RewindBegan && !wasApplied(from))
        ? List.of(new Span.Everything(checkpoint))
        : new SessionSpans(checkpoint.session()).read(entries, from);
  }

  /** The forced rewinds that came before a checkpoint. */
  public List<RewindBegan> forcedBefore(Taken checkpoint) {
    return new Timeline(entries.subList(0, Math.max(0, indexOf(checkpoint.id()))))
        .rewinds().stream().filter(rewind -> rewind.overwrote().isPresent()).toList();
  }

  /** Whether no rewind of its session has taken back the code of a checkpoint's turn. */
  public boolean isCodeInPlace(Taken checkpoint) {
    int turn = indexOf(checkpoint.id());
    int at = entries.size();
    while (--at > turn) {
      if (entries.get(at) instanceof RewindBegan e
          && wasApplied(at)
          && e.saved().session().equals(checkpoint.session())
          && e.target().scope() != RewindBegan.Scope.CONVERSATION
          && e.target().file().isEmpty()) {
        int target = indexOf(e.target().checkpoint());
        if (target > turn) {
          // It is in place if it was at the moment that the rewind returned to.
          at = Math.min(at, target);
        } else if (!e.target().redo()) {
          return false;
        }
      }
    }
    return true;
  }

  /** The same entries, for the folder under another name. */
  List<TimelineEntry> movedTo(String folder) {
    return entries.stream().map(entry -> movedTo(folder, entry)).toList();
  }

  private static TimelineEntry movedTo(String folder, TimelineEntry entry) {
    if (entry instanceof TimelineEntry.TurnEnded e) {
      return new TimelineEntry.TurnEnded(e.id(), folder, e.snapshot(), e.report());
    }
    if (entry instanceof RewindBegan e) {
      RewindBegan.Target to = e.target();
      return new RewindBegan(
          e.saved().movedTo(folder),
          new RewindBegan.Target(to.checkpoint(), folder, to.scope(), to.file(), to.redo()),
          e.steps(),
          e.move(),
          e.overwrote(),
          e.apply());
    }
    return entry instanceof TimelineEntry.RewindEnded e
        ? new TimelineEntry.RewindEnded(e.id(), folder, e.applied())
        : ((Taken) entry).movedTo(folder);
  }
}
