package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.rewind.domain.Edit;
import dev.muster.checkpoint.rewind.domain.RewindMachine;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.timeline.internal.Lane;
import dev.muster.checkpoint.timeline.internal.Note;
import dev.muster.checkpoint.timeline.internal.Timeline;
import dev.muster.checkpoint.workspace.internal.Capture;
import dev.muster.core.MusterException;
import dev.muster.core.session.Conversations;
import dev.muster.core.text.internal.Excerpts;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gathers what the rewind machine needs for one plan. Its methods block. */
final class Planning {
  private final Lane lane;
  private final Reach reach;
  private final RewindPlan.Target target;
  private final Note.Taken checkpoint;
  private final Optional<Conversations.Outline> outline;

  Planning(
      Lane lane,
      RewindPlan.Target target,
      Note.Taken checkpoint,
      Optional<Conversations.Outline> outline) {
    this.lane = lane;
    this.reach = new Reach(lane);
    lane.workspace.scanNext();
    this.target = target;
    this.checkpoint = checkpoint;
    this.outline = outline;
  }

  RewindPlan plan() {
    if (target.redo()) {
      return lane.timeline().redoable().stream()
          .filter(rewind -> rewind.saved().id().equals(checkpoint.id()))
          .findFirst()
          .map(this::redo)
          .orElse(RewindMachine.refuse(target, "that rewind has been redone already"));
    }
    return plan(lane.timeline().since(checkpoint), target.scope().hasConversation());
  }

  private RewindPlan redo(Note.RewindBegan rewind) {
    Optional<RewindPlan.Move> move = rewind.move();
    if (move.isPresent()
        && Reach.mark(checkpoint, outline).refusal().isEmpty()
        && !outline.orElseThrow().mark().equals(move.get().to())) {
      return RewindMachine.refuse(
          target,
          "the conversation has gone on since that rewind; to return to how all things stood before it, rewind to "
              + checkpoint.id());
    }
    return plan(List.of(new Timeline.Written(ObjectId.parse(rewind.steps()))), move.isPresent());
  }

  private RewindPlan plan(List<Timeline.Span> since, boolean withConversation) {
    Optional<RewindPlan.Move> move = Optional.empty();
    if (withConversation) {
      Reach.Mark mark = Reach.destination(checkpoint, outline);
      if (mark.refusal().isPresent()) {
        return RewindMachine.refuse(
            target, "the conversation cannot be rewound: " + mark.refusal().get());
      }
      move =
          Optional.of(
                  new RewindPlan.Move(
                      checkpoint.session().orElseThrow(), outline.orElseThrow().mark(), mark.to()))
              .filter(real -> !real.from().equals(real.to()));
    }
    if (!target.scope().hasCode()) {
      return RewindMachine.plan(
          target, List.of(), move, List.of(), Capture.nothing(), lane.parts.snapshots);
    }
    List<Edit> history = reach.checkedHistory(since);
    String file = target.file().orElse(null);
    if (file != null
        && reach.now().at(file).isAbsent()
        && history.stream().noneMatch(edit -> edit.change().path().equals(file))) {
      return RewindMachine.refuse(
          target, "there is no " + Excerpts.line(file, 200) + ", and no change to it to take back");
    }
    return RewindMachine.plan(
        target, history, move, notices(since), reach.now(), lane.parts.snapshots);
  }

  private List<String> notices(List<Timeline.Span> since) {
    Set<String> notices = new LinkedHashSet<>();
    Optional<String> head =
        Optional.ofNullable(lane.workspace.repositories().get(""))
            .flatMap(repository -> repository.head().commit());
    if (!head.equals(checkpoint.head())) {
      notices.add(
          "HEAD has moved since, from "
              + commit(checkpoint.head())
              + " to "
              + commit(head)
              + "; a rewind leaves HEAD and the index as they are");
    }
    for (Timeline.Span span : since) {
      if (span instanceof Timeline.Between between) {
        between.doubt().ifPresent(notices::add);
      }
    }
    if (checkpoint.session().isPresent() && lane.timeline().listed().contains(checkpoint)) {
      outline.ifPresent(turns -> addUncheckpointed(turns, notices));
    }
    return List.copyOf(notices);
  }

  private void addUncheckpointed(Conversations.Outline turns, Set<String> notices) {
    Set<String> known = new HashSet<>();
    lane.timeline().listed().forEach(taken -> known.add(taken.id()));
    String stop = checkpoint.mark().orElse(checkpoint.id());
    Set<String> later = new LinkedHashSet<>();
    String turn = turns.mark();
    while (!turn.equals(stop) && !turn.equals(Conversations.START) && later.add(turn)) {
      turn = turns.markBefore(turn).orElse(Conversations.START);
    }
    later.removeAll(known);
    if (turn.equals(stop)) {
      later.forEach(
          missed ->
              notices.add("turn " + missed + " has no checkpoint, so whatever it changed stays"));
    }
  }

  private static String commit(Optional<String> head) {
    return head.map(id -> id.substring(0, 12)).orElse("no commit");
  }

  /** How things stand, as the checkpoint that the rewind saves. */
  Note.Taken saved(String id) {
    Capture capture;
    try {
      capture = reach.now();
    } catch (MusterException e) {
      // Only a conversation's rewind gets this far with a folder that cannot be captured.
      return lane.describe(id, checkpoint, outline.map(Conversations.Outline::mark));
    }
    return lane.describe(
        id,
        capture,
        checkpoint.session(),
        Optional.empty(),
        outline.map(Conversations.Outline::mark));
  }
}
