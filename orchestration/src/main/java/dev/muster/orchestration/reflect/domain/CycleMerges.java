package dev.muster.orchestration.reflect.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.reflect.internal.domain.CycleState;
import dev.muster.orchestration.reflect.internal.domain.Iteration;
import dev.muster.orchestration.reflect.internal.domain.MemberWorktrees;
import dev.muster.orchestration.reply.internal.domain.ReplyMarkers;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import java.util.List;
import java.util.Optional;

/**
 * Brings isolated work onto the run's branch. All that merges cleanly goes first. The rest goes
 * back one member at a time, so that each resolves against all that was merged before it, and so
 * only once.
 */
record CycleMerges(CycleState state, CycleTurns turns) {
  private static final int RESOLVING_TURNS = 2;

  /** Git refuses a member's work once for each of its turns at most; this bounds other projects. */
  private static final int MERGE_REFUSALS = 8;

  Optional<Move> next() {
    MemberWorktrees worktrees = state.worktrees();
    List<String> answered = worktrees.where(one -> one.conflict().isPresent() && one.workedOn());
    if (!answered.isEmpty()) {
      return Optional.of(turns.catchUp(answered));
    }
    List<String> ready = worktrees.where(MemberWorktrees.Status::isReady);
    if (!ready.isEmpty()) {
      return Optional.of(nudgeThenMerge(ready));
    }
    // A conflict that an earlier iteration left waits for this one's plan, which may deal with it.
    return worktrees.inMergeOrder(worktrees.where(one -> one.conflict().isPresent())).stream()
        .filter(member -> !state.current().turns(Purpose.WORK).isEmpty())
        .filter(member -> mayHaveTurn(member, Purpose.RESOLVE, RESOLVING_TURNS))
        .findFirst()
        .map(member -> turns.ask(member, Purpose.RESOLVE))
        .or(
            () ->
                worktrees.inMergeOrder(worktrees.where(MemberWorktrees.Status::refused)).stream()
                    .filter(member -> state.current().mergeRefusals(member) < MERGE_REFUSALS)
                    .findFirst()
                    .map(member -> turns.catchUp(List.of(member))));
  }

  /**
   * A follow-up begins by merging the user's checkout, if it asks for that. A conflict that an
   * earlier one left comes first, since no other work may build on its markers.
   */
  Optional<Move> ofUsersWork() {
    Iteration current = state.current();
    if (state.followUp().isEmpty() || current.number() != state.firstIteration()) {
      return Optional.empty();
    }
    Optional<MergeConflict> open = state.conflictWithUser();
    if (open.isPresent()) {
      return Optional.of(resolve(open.get()));
    }
    if (state.followUp().get().mergesUsersWork() && !state.hasMergedUsersWork()) {
      return Optional.of(new Move.MergeUsersWork(Optional.empty(), false));
    }
    // The merge has replaced the resolver's commits, and later work must not be merged with those.
    return current.turns(Purpose.RESOLVE).stream()
        .map(MemberTurn::member)
        .filter(member -> state.worktrees().of(member).canCatchUp())
        .filter(member -> current.turns(Purpose.PLAN, Purpose.WORK).isEmpty())
        .findFirst()
        .map(member -> turns.catchUp(List.of(member)));
  }

  private Move resolve(MergeConflict conflict) {
    List<MemberTurn> answers =
        state.current().since(RunEvent.UsersWorkMerged.class::isInstance).turns(Purpose.RESOLVE);
    if (!answers.isEmpty()) {
      return new Move.MergeUsersWork(
          Optional.of(conflict), ReplyMarkers.keepsOneSide(answers.get(0).text()));
    }
    return state.authors().stream()
        .filter(member -> state.worktrees().of(member).conflict().isEmpty())
        .findFirst()
        .filter(member -> mayHaveTurn(member, Purpose.RESOLVE, RESOLVING_TURNS))
        .map(member -> turns.ask(member, Purpose.RESOLVE))
        .orElseGet(
            () ->
                new Move.End(
                    RunOutcome.FAILED,
                    "the team did not resolve the conflict with your checkout in "
                        + Excerpts.some(conflict.files())
                        + "; go on with an instruction that says how"));
  }

  /** The radar looks first, and those who collide get one turn to make room. */
  private Move nudgeThenMerge(List<String> ready) {
    MemberWorktrees worktrees = state.worktrees();
    if (!state.spec().radar() || ready.size() == 1) {
      return new Move.Merge(ready);
    }
    if (!worktrees.surveyIsCurrent()) {
      return new Move.AskRadar();
    }
    List<String> colliding =
        ready.stream()
            .filter(member -> !worktrees.collisions(member).isEmpty())
            .filter(member -> mayHaveTurn(member, Purpose.NUDGE, 1))
            .toList();
    // A nudge is about the files as the radar saw them, so nobody catches up first.
    return colliding.isEmpty()
        ? new Move.Merge(worktrees.inMergeOrder(ready))
        : turns.prompt(colliding, Purpose.NUDGE, Optional.empty());
  }

  private boolean mayHaveTurn(String member, Purpose purpose, int most) {
    return !state.current().wasStopped(member)
        && state.current().turns(member, purpose).size() < most;
  }
}
