package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.timeline.internal.TimelineEntry;
import dev.muster.core.text.internal.RelativePaths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What forced rewinds overwrote before a checkpoint. A later rewind may have brought it back, and
 * then it is the user's again. Its methods block.
 */
final class OverwrittenLines {
  private final Snapshots snapshots;
  private final Map<String, List<PathChange>> byPath = new HashMap<>();

  OverwrittenLines(Snapshots snapshots, List<TimelineEntry.RewindBegan> forced) {
    this.snapshots = snapshots;
    for (TimelineEntry.RewindBegan rewind : forced) {
      Set<String> conflicts = Set.copyOf(rewind.overwrote().orElseThrow());
      ObjectId steps = ObjectId.parse(rewind.steps());
      for (PathChange step :
          snapshots.has(steps) ? snapshots.changes(steps) : List.<PathChange>of()) {
        if (conflicts.contains(step.path())
            || RelativePaths.above(step.path()).stream().anyMatch(conflicts::contains)) {
          byPath.computeIfAbsent(step.path(), first -> new ArrayList<>()).add(step);
        }
      }
    }
  }

  boolean areRestoredBy(PathChange change) {
    return byPath.getOrDefault(change.path(), List.of()).stream()
        .anyMatch(step -> !Collections.disjoint(added(step.reversed()), added(change)));
  }

  private Set<String> added(PathChange change) {
    Set<String> lines = lines(change.after());
    lines.removeAll(lines(change.before()));
    return lines;
  }

  private Set<String> lines(PathContent entry) {
    return entry.id().equals(ObjectId.NONE)
        ? new HashSet<>()
        : new HashSet<>(snapshots.read(entry.id()).orElse(entry.id().toString()).lines().toList());
  }
}
