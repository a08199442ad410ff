package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.capture.internal.Capture;
import dev.muster.checkpoint.rewind.domain.Edit;
import dev.muster.checkpoint.rewind.domain.RewindMachine;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Texts;
import dev.muster.checkpoint.text.internal.DiffWriter;
import dev.muster.checkpoint.timeline.internal.Span;
import dev.muster.checkpoint.timeline.internal.TimelineEntry;
import dev.muster.checkpoint.timeline.internal.TurnReport;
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
record PlanGatherer(
    EditHistory history,
    Texts texts,
    RewindPlan.Target target,
    TimelineEntry.Taken checkpoint,
    Optional<Conversations.Outline> outline) {

  RewindPlan plan() {
    if (target.redo()) {
      return history.timeline.redoable().stream()
          .filter(rewind -> rewind.id().equals(checkpoint.id()))
          .findFirst()
          .map(this::redo)
          .orElse(RewindMachine.refuse(target, "that rewind has been redone already"));
    }
    return plan(history.timeline.since(checkpoint), target.scope().hasConversation());
  }

  private RewindPlan redo(TimelineEntry.RewindBegan rewind) {
    Optional<TimelineEntry.RewindBegan.Move> move = rewind.move();
    if (move.isPresent()
        && ConversationMark.at(checkpoint, outline).refusal().isEmpty()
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
      ConversationMark mark = ConversationMark.destination(checkpoint, outline);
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
          target, List.of(), move, List.of(), new CapturedFolder(Capture.empty()), texts);
    }
    Set<String> notices = new LinkedHashSet<>();
    List<Edit> edits = history.checkedEdits(checkpoint, since, notices);
    String file = target.file().orElse(null);
    if (file != null
        && history.now().at(file).isAbsent()
        && edits.stream().noneMatch(edit -> edit.change().path().equals(file))) {
      return RewindMachine.refuse(
          target, "there is no " + Excerpts.line(file, 200) + ", and no change to it to take back");
    }
    addNotices(since, notices);
    List<String> missed =
        outline
            .filter(turns -> history.timeline.checkpoints().contains(checkpoint))
            .map(this::turnsWithoutCheckpoint)
            .orElse(List.of());
    notices.addAll(missed);
    RewindPlan plan =
        RewindMachine.plan(
            target, edits, move, List.copyOf(notices), new CapturedFolder(history.now()), texts);
    return !missed.isEmpty() && plan.refusal().isEmpty() && leavesAChange(plan)
        ? RewindMachine.withShortfall(plan, missed.get(0))
        : plan;
  }

  /** Whether a file would still differ from the checkpoint. */
  private boolean leavesAChange(RewindPlan plan) {
    Map<String, PathContent> planned = new HashMap<>();
    plan.changes().forEach(change -> planned.put(change.path(), change.diff().change().after()));
    return DiffWriter.withoutImpliedFolders(history.changesSince(checkpoint)).stream()
        .filter(
            change ->
                target.file().map(top -> RelativePaths.isWithin(change.path(), top)).orElse(true))
        .anyMatch(
            change -> change.isCovered() && !change.before().equals(planned.get(change.path())));
  }

  private void addNotices(List<Span> since, Set<String> notices) {
    Optional<String> head =
        Optional.ofNullable(history.folder.capturer().repositories().get(""))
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
          && !(turn.others().isEmpty() && turn.unknownTurnFolders().isEmpty())) {
        notices.add(
            "another session's turn ran here at the same time, so a change that either may have made is a conflict");
      }
    }
  }

  /** A notice for each later turn that has no checkpoint. */
  private List<String> turnsWithoutCheckpoint(Conversations.Outline turns) {
    Set<String> known = new HashSet<>();
    history.timeline.checkpoints().forEach(taken -> known.add(taken.id()));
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
}
