package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.capture.internal.Capture;
import dev.muster.checkpoint.rewind.domain.Edit;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.timeline.internal.CheckpointRecorder;
import dev.muster.checkpoint.timeline.internal.LockedFolder;
import dev.muster.checkpoint.timeline.internal.Span;
import dev.muster.checkpoint.timeline.internal.Timeline;
import dev.muster.checkpoint.timeline.internal.TimelineEntry;
import dev.muster.core.MusterException;
import dev.muster.core.text.internal.Excerpts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The edits that lie between a folder's checkpoints and the folder as it is now, which is captured
 * when it is first needed. Both a plan and a listing's {@code canCode} come from here. Its methods
 * block.
 */
final class EditHistory {
  final LockedFolder folder;
  final Timeline timeline;
  private final CheckpointRecorder recorder;
  private final Snapshots snapshots;
  private final Map<Span, List<Edit>> edits = new HashMap<>();
  private final Set<String> changedByOthers = new TreeSet<>();
  private @Nullable Capture now;
  private @Nullable MusterException captureFailure;

  EditHistory(
      LockedFolder folder, Timeline timeline, CheckpointRecorder recorder, Snapshots snapshots) {
    this.folder = folder;
    this.timeline = timeline;
    this.recorder = recorder;
    this.snapshots = snapshots;
  }

  Capture now() {
    if (now == null) {
      if (captureFailure != null) {
        throw captureFailure;
      }
      try {
        now = recorder.capture(folder);
      } catch (MusterException e) {
        captureFailure = e;
        throw e;
      }
    }
    return now;
  }

  /**
   * The edits in these spans, oldest first. The paths that they name are read again first, since
   * neither an event nor a stat is to be trusted about a file that may be overwritten.
   */
  List<Edit> checkedEdits(
      TimelineEntry.Taken checkpoint, List<Span> spans, Collection<String> notices) {
    List<PathChange> history = changes(spans);
    Set<String> written = new HashSet<>();
    history.stream()
        .filter(change -> change.after().isCovered() && !change.after().isAbsent())
        .forEach(change -> written.add(change.path()));
    ObjectId before = now().id();
    List<String> paths = history.stream().map(PathChange::path).toList();
    now = folder.capturer().reread(paths, written, folder.monitor());
    if (!now.id().equals(before)) {
      edits.clear();
    }
    CheckoutChanges checkouts =
        new CheckoutChanges(snapshots, now, folder.capturer().repositories());
    OverwrittenLines overwritten =
        new OverwrittenLines(snapshots, timeline.forcedBefore(checkpoint));
    List<Edit> checked = new ArrayList<>();
    for (Span span : spans) {
      for (Edit edit : edits(span)) {
        boolean isTheUsers =
            edit.origin() == Edit.Origin.REWIND
                && !span.start().equals(checkpoint)
                && overwritten.areRestoredBy(edit.change());
        checked.add(
            checkouts.check(
                span.start(), isTheUsers ? new Edit(edit.change(), Edit.Origin.UNKNOWN) : edit));
      }
    }
    notices.addAll(checkouts.notices());
    if (!changedByOthers.isEmpty()) {
      notices.add(
          "changed during a turn, but by you or another session, and so kept: "
              + Excerpts.some(List.copyOf(changedByOthers)));
    }
    return checked;
  }

  private List<PathChange> changes(List<Span> spans) {
    return spans.stream().flatMap(span -> edits(span).stream()).map(Edit::change).toList();
  }

  private List<Edit> edits(Span span) {
    return edits.computeIfAbsent(span, this::read);
  }

  private List<Edit> read(Span span) {
    folder.monitor().checkCancelled();
    if (span instanceof Span.Written e) {
      Edit.Origin origin = e.undone() ? Edit.Origin.UNDONE : Edit.Origin.REWIND;
      return snapshots.changes(ObjectId.parse(e.rewind().steps())).stream()
          .map(step -> new Edit(step, origin))
          .toList();
    }
    if (!(span instanceof Span.InTurn turn)) {
      return changesSince(span.start()).stream()
          .map(change -> new Edit(change, Edit.Origin.ANYONE))
          .toList();
    }
    List<PathChange> changes = snapshots.diff(turn.from(), turn.to().orElseGet(() -> now().id()));
    Authorship authorship = new Authorship(turn, changes);
    List<Edit> own = new ArrayList<>();
    for (PathChange change : changes) {
      Optional<Edit.Origin> origin = authorship.of(change);
      if (origin.isPresent()) {
        own.add(new Edit(change, origin.get()));
      } else if (change.isCovered() && !change.after().isFolder()) {
        changedByOthers.add(change.path());
      }
    }
    return own;
  }

  /** All that differs now from a checkpoint, whoever changed it. */
  List<PathChange> changesSince(TimelineEntry.Taken checkpoint) {
    return snapshots.diff(checkpoint.tree(), now().id());
  }

  /** Whether its turn or a later one changed a file, and no rewind has taken that back yet. */
  boolean canCode(TimelineEntry.Taken checkpoint) {
    try {
      now();
      return hasChanges(timeline.since(checkpoint));
    } catch (MusterException obstacle) {
      // A plan meets the same obstacle, and names it.
      return false;
    }
  }

  private boolean hasChanges(List<Span> spans) {
    if (spans.stream().noneMatch(span -> span instanceof Span.Written)) {
      return spans.stream().anyMatch(this::differs);
    }
    return !net(spans).isEmpty();
  }

  /** What the turn of this checkpoint changed, without what others did meanwhile, by path. */
  List<PathChange> changesOfTurn(TimelineEntry.Taken turn) {
    return net(
        timeline.since(turn).stream()
            .filter(span -> span instanceof Span.InTurn && span.start().id().equals(turn.id()))
            .toList());
  }

  /** For each captured path that these spans left changed, its first state and its last. */
  private List<PathChange> net(List<Span> spans) {
    Map<String, PathChange> net = new TreeMap<>();
    for (PathChange change : changes(spans)) {
      net.merge(
          change.path(),
          change,
          (old, last) -> new PathChange(old.path(), old.before(), last.after()));
    }
    return net.values().stream()
        .filter(change -> change.isCovered() && !change.before().equals(change.after()))
        .toList();
  }

  private boolean differs(Span span) {
    return span instanceof Span.Everything
        ? snapshots.differ(span.start().tree(), now().id())
        : edits(span).stream().anyMatch(edit -> edit.change().isCovered());
  }
}
