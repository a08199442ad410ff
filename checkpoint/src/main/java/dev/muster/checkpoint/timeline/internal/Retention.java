package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.workspace.internal.Job;
import dev.muster.core.MusterException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Drops old checkpoints, and the objects that nothing needs. Only the oldest part of a folder's
 * timeline ever goes, so every checkpoint that stays can still be rewound to.
 */
public final class Retention {
  private static final int ATTEMPTS = 10;

  private final Parts parts;
  private final int count;
  private final Duration age;

  public Retention(Parts parts, int count, Duration age) {
    this.parts = parts;
    this.count = count;
    this.age = age;
  }

  /** Whether enough can go to be worth rewriting the store: a quarter of its notes. Blocks. */
  public boolean isDue() {
    List<Timeline> timelines = parts.catalog.timelines();
    long all = timelines.stream().mapToLong(timeline -> timeline.notes().size()).sum();
    long kept = timelines.stream().mapToLong(timeline -> kept(timeline).size()).sum();
    return all > kept && (all - kept) * 4 >= all;
  }

  /** Gives how many checkpoints went. Blocks. */
  public int clean(Job job) {
    return rewrite(this::kept, job);
  }

  /** Drops these checkpoints, with the notes that belong to them. Gives how many went. Blocks. */
  public int forget(Predicate<Note.Taken> unwanted, Job job) {
    return parts.catalog.timelines().stream()
            .allMatch(timeline -> timeline.without(unwanted).equals(timeline.notes()))
        ? 0
        : rewrite(timeline -> timeline.without(unwanted), job);
  }

  /** Replaces each timeline's notes, and frees all that the new ones do not need. */
  int rewrite(Function<Timeline, List<Note>> change, Job job) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Catalog.Whole whole = parts.catalog.whole();
      List<Note> kept = new ArrayList<>(List.of(new Note.Swept()));
      whole.timelines().forEach(timeline -> kept.addAll(change.apply(timeline)));
      Set<ObjectId> needed = needed(kept, job);
      if (parts.store.sweep(
          whole.last(), kept.stream().map(parts.catalog::encode).toList(), needed)) {
        parts.catalog.refresh();
        return whole.timelines().stream().mapToInt(timeline -> timeline.listed().size()).sum()
            - new Timeline(kept).listed().size();
      }
    }
    throw new MusterException("the snapshot store is too busy to be cleaned now");
  }

  private List<Note> kept(Timeline timeline) {
    Instant oldest = parts.engine.scheduler().now().minus(age);
    List<Note> notes = timeline.notes();
    int from = notes.size() - (timeline.unfinished().isPresent() ? 1 : 0);
    for (int i = from - 1, room = count; i >= 0 && room > 0; i--) {
      if (Timeline.checkpoint(notes.get(i))
          .filter(taken -> !taken.at().isBefore(oldest))
          .isPresent()) {
        from = i;
        room--;
      }
    }
    return notes.subList(from, notes.size());
  }

  private Set<ObjectId> needed(List<Note> notes, Job job) {
    Set<ObjectId> needed = new HashSet<>();
    Set<ObjectId> treesRead = new HashSet<>();
    for (Note note : notes) {
      job.check();
      Timeline.snapshot(note).ifPresent(tree -> parts.snapshots.reach(tree, needed, treesRead));
      Timeline.checkpoint(note)
          .flatMap(Note.Taken::secrets)
          .map(ObjectId::parse)
          .ifPresent(needed::add);
      if (note instanceof Note.RewindBegan e && parts.store.has(ObjectId.parse(e.steps()))) {
        needed.add(ObjectId.parse(e.steps()));
        parts.snapshots.changes(ObjectId.parse(e.steps())).stream()
            .flatMap(Snapshots::objects)
            .forEach(needed::add);
      }
    }
    return needed;
  }
}
