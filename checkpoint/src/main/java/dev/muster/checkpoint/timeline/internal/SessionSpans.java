package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.timeline.internal.TimelineEntry.Taken;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a session's turns and rewinds in a folder's entries. It is used once. */
final class SessionSpans {
  private final Optional<String> session;
  private final Map<String, TurnReport> reports = new HashMap<>();
  private final Map<String, Taken> running = new LinkedHashMap<>();
  private final List<Span> spans = new ArrayList<>();
  private @Nullable Taken own;
  private ObjectId last = ObjectId.NONE;

  SessionSpans(Optional<String> session) {
    this.session = session;
  }

  /** Those from the entry at this index on, oldest first. */
  List<Span> read(List<TimelineEntry> entries, int from) {
    for (TimelineEntry entry : entries) {
      if (entry instanceof TimelineEntry.TurnEnded e) {
        reports.put(e.id(), e.report().orElse(TurnReport.of(TurnReport.Tools.NONE_REPORTED)));
      }
    }
    for (int i = 0; i < entries.size(); i++) {
      TimelineEntry entry = entries.get(i);
      if (i >= from && !(entry instanceof TimelineEntry.RewindEnded)) {
        cutAt(entry.snapshotId());
      }
      if (entry instanceof TimelineEntry.TurnEnded e) {
        running.remove(e.id());
      } else if (entry instanceof Taken e && e.slot().isPresent()) {
        dropUnended(turn -> turn.slot().equals(e.slot()) || turn.session().equals(e.session()));
        running.put(e.id(), e);
        own = i >= from && e.session().equals(session) ? e : own;
      } else if (entry instanceof TimelineEntry.RewindBegan) {
        dropUnended(turn -> true);
      } else if (i > from
          && entry instanceof TimelineEntry.RewindEnded e
          && e.applied()
          && entries.get(i - 1) instanceof TimelineEntry.RewindBegan began
          && began.saved().session().equals(session)) {
        spans.add(new Span.Written(began, false));
      }
    }
    cutAt(Optional.empty());
    return pairUndone();
  }

  /** A turn whose end was never recorded may have run until something shows that it did not. */
  private void dropUnended(Predicate<Taken> over) {
    running.values().removeIf(turn -> !reports.containsKey(turn.id()) && over.test(turn));
  }

  private void cutAt(Optional<ObjectId> snapshot) {
    Taken turn = own;
    if (turn != null && running.containsKey(turn.id())) {
      TurnReport report = reports.getOrDefault(turn.id(), TurnReport.UNSEEN);
      List<TurnReport> others =
          running.keySet().stream()
              .filter(other -> !other.equals(turn.id()))
              .flatMap(other -> Stream.ofNullable(reports.get(other)))
              .toList();
      List<String> unknownTurnFolders =
          report.beside().entrySet().stream()
              .filter(other -> !reports.containsKey(other.getKey()))
              .map(Map.Entry::getValue)
              .toList();
      spans.add(new Span.InTurn(turn, last, snapshot, report, others, unknownTurnFolders));
    }
    last = snapshot.orElse(last);
  }

  private List<Span> pairUndone() {
    Set<String> rewinds = new HashSet<>();
    spans.forEach(span -> rewinds.add(span.start().id()));
    Set<String> undone = new HashSet<>();
    for (int i = spans.size() - 1; i >= 0; i--) {
      if (spans.get(i) instanceof Span.Written span) {
        TimelineEntry.RewindBegan.Target target = span.rewind().target();
        if (undone.contains(span.start().id())
            || (target.redo()
                && rewinds.contains(target.checkpoint())
                && undone.add(target.checkpoint()))) {
          spans.set(i, new Span.Written(span.rewind(), true));
        }
      }
    }
    return spans;
  }
}
