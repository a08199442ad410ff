package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.rewind.domain.Edit;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.timeline.internal.Lane;
import dev.muster.checkpoint.timeline.internal.Note;
import dev.muster.checkpoint.timeline.internal.Span;
import dev.muster.checkpoint.timeline.internal.Timeline;
import dev.muster.checkpoint.workspace.internal.Capture;
import dev.muster.core.MusterException;
import dev.muster.core.session.Conversations;
import dev.muster.core.text.internal.Excerpts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a rewind to a checkpoint can get at, in one folder at one moment. Both a plan and a
 * listing's {@code canCode} and {@code canConversation} come from here. Its methods block.
 */
final class Reach {
  static final String BUSY = "a turn is running in this workspace; stop it, or wait for it to end";

  private final Lane lane;
  private final Timeline timeline;
  private final Map<Span, List<Edit>> edits = new HashMap<>();
  private final Set<String> others = new TreeSet<>();
  private @Nullable Capture now;
  private @Nullable MusterException unreachable;

  /** A mark to move to, or why there is none. */
  record Mark(Optional<String> refusal, String to) {
    static Mark refused(String reason) {
      return new Mark(Optional.of(reason), "");
    }
  }

  Reach(Lane lane) {
    this.lane = lane;
    this.timeline = lane.timeline();
  }

  Capture now() {
    if (now == null) {
      if (unreachable != null) {
        throw unreachable;
      }
      try {
        now = lane.capture();
      } catch (MusterException e) {
        unreachable = e;
        throw e;
      }
    }
    return now;
  }

  /**
   * The edits in these spans, oldest first. The paths that they name are read again first, since
   * neither an event nor a stat is to be trusted about a file that may be overwritten.
   */
  List<Edit> checkedHistory(Note.Taken checkpoint, List<Span> spans, Collection<String> notices) {
    List<PathChange> history = history(spans).map(Edit::change).toList();
    Set<String> written = new HashSet<>();
    history.stream()
        .filter(change -> change.after().isCovered() && !change.after().isAbsent())
        .forEach(change -> written.add(change.path()));
    ObjectId before = now().id();
    now = lane.workspace.reread(history.stream().map(PathChange::path).toList(), written, lane.job);
    if (!now.id().equals(before)) {
      edits.clear();
    }
    CheckoutChanges checkouts =
        new CheckoutChanges(lane.parts.snapshots, now, lane.workspace.repositories());
    Overwritten overwritten =
        new Overwritten(lane.parts.snapshots, timeline.forcedBefore(checkpoint));
    List<Edit> checked = new ArrayList<>();
    for (Span span : spans) {
      for (Edit edit : edits(span)) {
        boolean isTheUsers =
            edit.origin() == Edit.Origin.REWIND
                && !span.start().equals(checkpoint)
                && overwritten.returnsWith(edit.change());
        checked.add(
            checkouts.weigh(
                span.start(), isTheUsers ? new Edit(edit.change(), Edit.Origin.UNKNOWN) : edit));
      }
    }
    notices.addAll(checkouts.notices());
    if (!others.isEmpty()) {
      notices.add(
          "changed during a turn, but by you or another session, and so kept: "
              + Excerpts.some(List.copyOf(others)));
    }
    return checked;
  }

  private Stream<Edit> history(List<Span> spans) {
    return spans.stream().flatMap(span -> edits(span).stream());
  }

  private List<Edit> edits(Span span) {
    return edits.computeIfAbsent(span, this::read);
  }

  private List<Edit> read(Span span) {
    lane.job.check();
    Snapshots snapshots = lane.parts.snapshots;
    if (span instanceof Span.Written e) {
      Edit.Origin origin = e.undone() ? Edit.Origin.UNDONE : Edit.Origin.REWIND;
      return snapshots.changes(ObjectId.parse(e.rewind().steps())).stream()
          .map(step -> new Edit(step, origin))
          .toList();
    }
    if (!(span instanceof Span.InTurn turn)) {
      return sinceStart(span.start()).stream()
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
        others.add(change.path());
      }
    }
    return own;
  }

  /** All that differs now from a checkpoint, whoever changed it. */
  List<PathChange> sinceStart(Note.Taken checkpoint) {
    return lane.parts.snapshots.diff(ObjectId.parse(checkpoint.snapshot()), now().id());
  }

  /** Whether its turn or a later one changed a file, and no rewind has taken that back yet. */
  boolean canCode(Note.Taken checkpoint) {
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
    Map<String, PathChange> net = new HashMap<>();
    history(spans)
        .map(Edit::change)
        .forEach(
            change ->
                net.merge(
                    change.path(),
                    change,
                    (first, last) -> new PathChange(first.path(), first.before(), last.after())));
    return net.values().stream()
        .anyMatch(change -> change.isCovered() && !change.before().equals(change.after()));
  }

  private boolean differs(Span span) {
    return span instanceof Span.Everything
        ? lane.parts.snapshots.differ(ObjectId.parse(span.start().snapshot()), now().id())
        : edits(span).stream().anyMatch(edit -> edit.change().isCovered());
  }

  /** Where the conversation stood at a checkpoint. */
  static Mark mark(Note.Taken checkpoint, Optional<Conversations.Outline> outline) {
    if (checkpoint.session().isEmpty()) {
      return Mark.refused("the checkpoint is of the folder alone, and has no conversation");
    }
    if (outline.isEmpty()) {
      return Mark.refused("these checkpoints were not given the sessions' conversations");
    }
    Optional<String> mark =
        checkpoint.slot().isPresent()
            ? outline.get().markBefore(checkpoint.id())
            : checkpoint.mark();
    Optional<String> obstacle = outline.get().obstacle(mark.orElse(Conversations.START));
    if (obstacle.isEmpty() && mark.isEmpty()) {
      return Mark.refused("the journal does not have the conversation as it was then");
    }
    return new Mark(obstacle, mark.orElse(""));
  }

  /** As {@link #mark}, for a conversation that is to be moved there. */
  static Mark destination(Note.Taken checkpoint, Optional<Conversations.Outline> outline) {
    Mark mark = mark(checkpoint, outline);
    return mark.refusal().isEmpty() && outline.orElseThrow().isBusy()
        ? Mark.refused("the session has a turn that has not ended; stop it, or resume its run")
        : mark;
  }
}
