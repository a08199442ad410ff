package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.rewind.domain.Edit;
import dev.muster.checkpoint.rewind.domain.RewindMachine;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.text.internal.Diffs;
import dev.muster.checkpoint.timeline.internal.Lane;
import dev.muster.checkpoint.timeline.internal.Note;
import dev.muster.checkpoint.timeline.internal.Span;
import dev.muster.checkpoint.timeline.internal.TurnReport;
import dev.muster.checkpoint.workspace.internal.Capture;
import dev.muster.core.MusterException;
import dev.muster.core.session.Conversations;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.RelativePaths;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
    return plan(List.of(new Span.Written(rewind, false)), move.isPresent());
  }

  private RewindPlan plan(List<Span> since, boolean withConversation) {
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
    Set<String> notices = new LinkedHashSet<>();
    List<Edit> history = reach.checkedHistory(checkpoint, since, notices);
    String file = target.file().orElse(null);
    if (file != null
        && reach.now().at(file).isAbsent()
        && history.stream().noneMatch(edit -> edit.change().path().equals(file))) {
      return RewindMachine.refuse(
          target, "there is no " + Excerpts.line(file, 200) + ", and no change to it to take back");
    }
    addNotices(since, notices);
    List<String> missed =
        outline
            .filter(turns -> lane.timeline().listed().contains(checkpoint))
            .map(this::uncheckpointed)
            .orElse(List.of());
    notices.addAll(missed);
    RewindPlan plan =
        RewindMachine.plan(
            target, history, move, List.copyOf(notices), reach.now(), lane.parts.snapshots);
    return !missed.isEmpty() && plan.refusal().isEmpty() && leavesAChange(plan)
        ? RewindMachine.withShortfall(plan, missed.get(0))
        : plan;
  }

  /** Whether a file would still differ from the checkpoint. */
  private boolean leavesAChange(RewindPlan plan) {
    Map<String, PathContent> planned = new HashMap<>();
    plan.changes().forEach(change -> planned.put(change.path(), change.diff().change().after()));
    return Diffs.worthShowing(reach.sinceStart(checkpoint)).stream()
        .filter(
            change ->
                target.file().map(top -> RelativePaths.isWithin(change.path(), top)).orElse(true))
        .anyMatch(
            change -> change.isCovered() && !change.before().equals(planned.get(change.path())));
  }

  private void addNotices(List<Span> since, Set<String> notices) {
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
    for (Span span : since) {
      if (span instanceof Span.InTurn turn && turn.report().tools() == TurnReport.Tools.UNSEEN) {
        notices.add(
            "the end of turn "
                + turn.start().id()
                + " was never recorded, so edits made after it cannot be told from its own, and all are conflicts");
      } else if (span instanceof Span.InTurn turn
          && !(turn.others().isEmpty() && turn.strangers().isEmpty())) {
        notices.add(
            "another session's turn ran here at the same time, so a change that either may have made is a conflict");
      }
    }
  }

  /** A notice for each later turn that has no checkpoint. */
  private List<String> uncheckpointed(Conversations.Outline turns) {
    Set<String> known = new HashSet<>();
    lane.timeline().listed().forEach(taken -> known.add(taken.id()));
    String stop = checkpoint.mark().orElse(checkpoint.id());
    Set<String> later = new LinkedHashSet<>();
    String turn = turns.mark();
    while (!turn.equals(stop) && !turn.equals(Conversations.START) && later.add(turn)) {
      turn = turns.markBefore(turn).orElse(Conversations.START);
    }
    later.removeAll(known);
    return turn.equals(stop)
        ? later.stream()
            .map(missed -> "turn " + missed + " has no checkpoint, so whatever it changed stays")
            .toList()
        : List.of();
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
