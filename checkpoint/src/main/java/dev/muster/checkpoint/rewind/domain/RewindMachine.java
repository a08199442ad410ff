package dev.muster.checkpoint.rewind.domain;

import dev.muster.checkpoint.rewind.domain.RewindResult.Outcome;
import dev.muster.checkpoint.rewind.domain.RewindState.Phase;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Texts;
import dev.muster.core.machine.domain.Step;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Every decision about a rewind, as pure functions: first {@link #plan}, then {@link #next}.
 *
 * <p>Files and the conversation live in two stores, so one act must decide for both. The steps are
 * recorded, then written, and only then is the conversation moved. That move is the point of no
 * return; with no conversation, the record of the end is. So whoever finds a rewind begun and not
 * ended asks whether the conversation moved, or with none whether every step stands: if so it is
 * finished, and if not it is undone.
 */
public final class RewindMachine {
  private RewindMachine() {}

  /**
   * Plans to take changes back.
   *
   * @param history those to take back, oldest first; whatever else has happened to a path is kept
   */
  public static RewindPlan plan(
      RewindPlan.Target target,
      List<Edit> history,
      Optional<RewindPlan.Move> move,
      List<String> notices,
      Present now,
      Texts texts) {
    return new RewindPlanner(history, now, texts).plan(target, move, notices);
  }

  /** The plan of a rewind that cannot be done. */
  public static RewindPlan refuse(RewindPlan.Target target, String reason) {
    return RewindPlanValue.withoutPreview(target, Optional.of(reason), Optional.empty(), List.of());
  }

  /** The same plan, with one more reason why the folder would not be as it was. */
  public static RewindPlan withShortfall(RewindPlan plan, String reason) {
    return new RewindPlanValue(
        plan.target(),
        plan.refusal(),
        plan.changes(),
        plan.conflicts(),
        plan.uncovered(),
        plan.move(),
        plan.notices(),
        plan.unreported(),
        plan.unrestored(),
        Optional.of(plan.shortfall().map(first -> first + "; " + reason).orElse(reason)),
        ((RewindPlanValue) plan).steps());
  }

  /**
   * Changes as single acts on a disk. Removals come first, from the deepest, so that a name is free
   * before it is used again, even where letter case does not count.
   */
  public static List<PathChange> steps(List<PathChange> changes) {
    Deque<PathChange> steps = new ArrayDeque<>();
    for (PathChange change :
        changes.stream().sorted(Comparator.comparing(PathChange::path)).toList()) {
      PathContent before = change.before();
      if (!before.isAbsent()
          && (change.after().isAbsent() || before.isFolder() != change.after().isFolder())) {
        steps.addFirst(new PathChange(change.path(), before, PathContent.ABSENT));
        before = PathContent.ABSENT;
      }
      if (!change.after().isAbsent()) {
        steps.addLast(new PathChange(change.path(), before, change.after()));
      }
    }
    return List.copyOf(steps);
  }

  /** The step that follows from an input. One that is out of place changes nothing. */
  public static Step<RewindState, RewindEvent, RewindEffect> next(
      RewindState state, RewindInput input) {
    RewindStateValue s = (RewindStateValue) state;
    if (input instanceof RewindInput.GoAhead e && s.phase() == Phase.PLANNED) {
      return start(s, (RewindPlanValue) e.shown(), e.force());
    }
    if (input instanceof RewindInput.Restart && s.phase() == Phase.FOUND) {
      return askHowFar(s.because("its host stopped before it was finished"));
    }
    if (input instanceof RewindInput.Done) {
      return done(s);
    }
    if (input instanceof RewindInput.NotDone e
        && (s.phase() == Phase.MOVING || s.phase() == Phase.ASKING)) {
      return undo(s.because(e.reason()), s.begun());
    }
    if (input instanceof RewindInput.Failed e) {
      return failed(s, e.reason());
    }
    return input instanceof RewindInput.StoreFailed e ? storeFailed(s, e.reason()) : stay(s);
  }

  private static Step<RewindState, RewindEvent, RewindEffect> start(
      RewindStateValue s, RewindPlanValue shown, boolean force) {
    RewindPlanValue plan = s.plan();
    if (plan.refusal().isPresent()) {
      return deliver(s, Outcome.REFUSED, plan.refusal().get());
    }
    if (shown.refusal().isPresent()
        || !shown.steps().equals(plan.steps())
        || !shown.conflicts().equals(plan.conflicts())
        || !shown.move().equals(plan.move())) {
      return deliver(s, Outcome.STALE, "the files or the conversation changed after the preview");
    }
    if (!force && !plan.conflicts().isEmpty()) {
      return deliver(s, Outcome.CONFLICT, "later changes would be overwritten");
    }
    // A redo is recorded even if it is empty, or the next could never reach an earlier rewind.
    if (plan.steps().isEmpty() && plan.move().isEmpty() && !plan.target().redo()) {
      return carriedOut(s);
    }
    return after(new RewindEvent.Started(plan.steps(), plan.move()), write(s));
  }

  private static Step<RewindState, RewindEvent, RewindEffect> done(RewindStateValue s) {
    return switch (s.phase()) {
      case WRITING -> write(s);
      case SYNCING ->
          s.plan().move().isPresent()
              ? ask(s, Phase.MOVING, new RewindEffect.MoveConversation(s.plan().move().get()))
              : finish(s);
      case MOVING, ASKING -> finish(s);
      case UNDOING -> undo(s, s.begun() - 1);
      case SETTLING -> after(new RewindEvent.Ended(false), deliver(s, Outcome.FAILED, s.reason()));
      case PLANNED, FOUND, ENDED -> stay(s);
    };
  }

  private static Step<RewindState, RewindEvent, RewindEffect> failed(
      RewindStateValue s, String reason) {
    return switch (s.phase()) {
      case WRITING, SYNCING -> undo(s.because(reason), s.begun());
      case MOVING -> askHowFar(s.because(reason));
      case ASKING, UNDOING, SETTLING ->
          deliver(s, Outcome.UNFINISHED, s.reason() + "; then " + reason);
      case PLANNED, FOUND, ENDED -> stay(s);
    };
  }

  private static Step<RewindState, RewindEvent, RewindEffect> storeFailed(
      RewindStateValue s, String reason) {
    return switch (s.phase()) {
      case PLANNED -> deliver(s, Outcome.FAILED, reason);
      case SYNCING -> undo(s.because(reason), s.begun());
      // Whoever finds these unended comes to the same answer.
      case MOVING, ASKING -> carriedOut(s);
      case SETTLING -> deliver(s, Outcome.FAILED, s.reason());
      case FOUND, WRITING, UNDOING, ENDED -> stay(s);
    };
  }

  private static Step<RewindState, RewindEvent, RewindEffect> write(RewindStateValue s) {
    return s.begun() == s.plan().steps().size()
        ? ask(s, Phase.SYNCING, new RewindEffect.Sync())
        : ask(
            s.in(Phase.WRITING, s.begun() + 1),
            Phase.WRITING,
            new RewindEffect.Write(s.plan().steps().get(s.begun())));
  }

  private static Step<RewindState, RewindEvent, RewindEffect> askHowFar(RewindStateValue s) {
    return ask(
        s,
        Phase.ASKING,
        s.plan()
            .move()
            .<RewindEffect>map(RewindEffect.AskIfMoved::new)
            .orElse(new RewindEffect.AskIfWritten(s.plan().steps())));
  }

  private static Step<RewindState, RewindEvent, RewindEffect> undo(RewindStateValue s, int left) {
    return left == 0
        ? ask(s, Phase.SETTLING, new RewindEffect.Sync())
        : ask(
            s.in(Phase.UNDOING, left),
            Phase.UNDOING,
            new RewindEffect.Unwrite(s.plan().steps().get(left - 1)));
  }

  private static Step<RewindState, RewindEvent, RewindEffect> finish(RewindStateValue s) {
    return after(new RewindEvent.Ended(true), carriedOut(s));
  }

  private static Step<RewindState, RewindEvent, RewindEffect> carriedOut(RewindStateValue s) {
    Optional<String> shortfall = s.plan().shortfall();
    return deliver(
        s, shortfall.isEmpty() ? Outcome.APPLIED : Outcome.PARTIAL, shortfall.orElse(""));
  }

  private static Step<RewindState, RewindEvent, RewindEffect> deliver(
      RewindStateValue s, Outcome outcome, String reason) {
    Optional<String> saved = s.phase() == Phase.PLANNED ? Optional.empty() : Optional.of(s.id());
    return ask(
        s,
        Phase.ENDED,
        new RewindEffect.Deliver(new RewindResultValue(outcome, reason, s.plan(), saved)));
  }

  private static Step<RewindState, RewindEvent, RewindEffect> ask(
      RewindStateValue s, Phase phase, RewindEffect effect) {
    return new Step<>(s.in(phase, s.begun()), List.of(), List.of(effect));
  }

  private static Step<RewindState, RewindEvent, RewindEffect> after(
      RewindEvent event, Step<RewindState, RewindEvent, RewindEffect> step) {
    return new Step<>(step.state(), List.of(event), step.effects());
  }

  private static Step<RewindState, RewindEvent, RewindEffect> stay(RewindStateValue s) {
    return new Step<>(s, List.of(), List.of());
  }
}
