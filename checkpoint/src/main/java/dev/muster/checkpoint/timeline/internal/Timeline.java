package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One folder's entries, in order. Immutable. */
public final class Timeline {

  private final List<TimelineEntry> entries;

  Timeline(List<TimelineEntry> entries) {
    this.entries = List.copyOf(entries);
  }

  List<TimelineEntry> entries() {
    return entries;
  }

  /** Oldest first, without those that rewinds saved. */
  public List<TimelineEntry.Taken> checkpoints() {
    return all(TimelineEntry.Taken.class).toList();
  }

  /** The entries that are left without these checkpoints. An unfinished rewind stays. */
  List<TimelineEntry> without(Predicate<TimelineEntry.Taken> unwanted) {
    Set<String> dropped = new HashSet<>();
    entries.stream()
        .filter(entry -> !unfinished().equals(Optional.of(entry)))
        .flatMap(entry -> entry.checkpoint().stream())
        .filter(unwanted)
        .forEach(taken -> dropped.add(taken.id()));
    return entries.stream().filter(entry -> !dropped.contains(id(entry))).toList();
  }

  /** That of the checkpoint which a entry is, or is about. */
  private static String id(TimelineEntry entry) {
    return entry instanceof TimelineEntry.TurnEnded e
        ? e.id()
        : entry instanceof TimelineEntry.RewindEnded e
            ? e.id()
            : entry.checkpoint().orElseThrow().id();
  }

  private <T extends TimelineEntry> Stream<T> all(Class<T> kind) {
    return entries.stream().filter(kind::isInstance).map(kind::cast);
  }

  public Optional<ObjectId> latestSnapshot() {
    return latest(TimelineEntry::snapshotId);
  }

  Optional<TimelineEntry.Taken> latestCheckpoint() {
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
    return latestCheckpoint().flatMap(TimelineEntry.Taken::secrets).map(ObjectId::parse);
  }

  /** A rewind with no end. It is the last entry, since all other work recovers it first. */
  public Optional<TimelineEntry.RewindBegan> unfinished() {
    return !entries.isEmpty()
            && entries.get(entries.size() - 1) instanceof TimelineEntry.RewindBegan e
        ? Optional.of(e)
        : Optional.empty();
  }

  /** The turns whose end was never recorded. One is running if its lock is held. */
  public List<TimelineEntry.Taken> openTurns() {
    Set<String> ended = new HashSet<>();
    all(TimelineEntry.TurnEnded.class).forEach(e -> ended.add(e.id()));
    return all(TimelineEntry.Taken.class)
        .filter(taken -> taken.slot().isPresent() && !ended.contains(taken.id()))
        .toList();
  }

  /** The rewinds that were applied, oldest first. */
  public List<TimelineEntry.RewindBegan> rewinds() {
    Set<String> applied = new HashSet<>();
    all(TimelineEntry.RewindEnded.class)
        .filter(TimelineEntry.RewindEnded::applied)
        .forEach(e -> applied.add(e.id()));
    return all(TimelineEntry.RewindBegan.class)
        .filter(e -> applied.contains(e.saved().id()))
        .toList();
  }

  /** The checkpoints for a user to choose from: also those that hold what a redo overwrote. */
  public List<TimelineEntry.Taken> listable() {
    Set<String> saved = new HashSet<>();
    rewinds().stream()
        .filter(rewind -> rewind.target().redo() && rewind.overwrote().isPresent())
        .forEach(rewind -> saved.add(rewind.saved().id()));
    return entries.stream()
        .flatMap(
            entry ->
                entry
                    .checkpoint()
                    .filter(
                        taken -> entry instanceof TimelineEntry.Taken || saved.contains(taken.id()))
                    .stream())
        .toList();
  }

  /**
   * The rewinds that no redo has taken back, oldest first. A redo that overwrote a conflict counts
   * as one; once it is taken back, the rewind that it took back counts again.
   */
  public List<TimelineEntry.RewindBegan> redoable() {
    List<TimelineEntry.RewindBegan> all = rewinds();
    Set<String> undone = new HashSet<>();
    Deque<TimelineEntry.RewindBegan> open = new ArrayDeque<>();
    for (int i = all.size() - 1; i >= 0; i--) {
      TimelineEntry.RewindBegan rewind = all.get(i);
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
   * then. For the folder alone, or what a failed rewind saved, it is everything.
   */
  public List<Span> since(TimelineEntry.Taken checkpoint) {
    int from = indexOf(checkpoint.id());
    return from < 0
            || checkpoint.session().isEmpty()
            || (entries.get(from) instanceof TimelineEntry.RewindBegan && !wasApplied(from))
        ? List.of(new Span.Everything(checkpoint))
        : SessionSpans.of(checkpoint.session(), entries, from);
  }

  /** The forced rewinds that came before a checkpoint. */
  public List<TimelineEntry.RewindBegan> forcedBefore(TimelineEntry.Taken checkpoint) {
    return new Timeline(entries.subList(0, Math.max(0, indexOf(checkpoint.id()))))
        .rewinds().stream().filter(rewind -> rewind.overwrote().isPresent()).toList();
  }

  /** Whether no rewind of its session has taken back the code of a checkpoint's turn. */
  public boolean isCodeInPlace(TimelineEntry.Taken checkpoint) {
    int turn = indexOf(checkpoint.id());
    int at = entries.size();
    while (--at > turn) {
      if (entries.get(at) instanceof TimelineEntry.RewindBegan e
          && wasApplied(at)
          && e.saved().session().equals(checkpoint.session())
          && e.target().scope() != TimelineEntry.RewindBegan.Scope.CONVERSATION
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
    if (entry instanceof TimelineEntry.RewindBegan e) {
      TimelineEntry.RewindBegan.Target to = e.target();
      return new TimelineEntry.RewindBegan(
          e.saved().movedTo(folder),
          new TimelineEntry.RewindBegan.Target(
              to.checkpoint(), folder, to.scope(), to.file(), to.redo()),
          e.steps(),
          e.move(),
          e.overwrote());
    }
    return entry instanceof TimelineEntry.RewindEnded e
        ? new TimelineEntry.RewindEnded(e.id(), folder, e.applied())
        : ((TimelineEntry.Taken) entry).movedTo(folder);
  }
}
