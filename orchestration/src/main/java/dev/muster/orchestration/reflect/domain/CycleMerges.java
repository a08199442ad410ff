package dev.muster.orchestration.reflect.domain;

import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.reflect.internal.domain.CycleState;
import dev.muster.orchestration.reflect.internal.domain.MemberWorktrees;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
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
