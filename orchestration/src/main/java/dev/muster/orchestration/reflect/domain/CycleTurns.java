package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.reflect.internal.domain.CycleState;
import dev.muster.orchestration.reflect.internal.domain.MemberWorktrees;
import dev.muster.orchestration.reflect.internal.domain.TurnPrompts;
import dev.muster.orchestration.reflect.internal.domain.TurnReader;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent.MemberTurnRequested;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Makes the moves that give members a turn, and those that must come before one. */
record CycleTurns(CycleState state) {
  /**
   * Turns that run at once have one purpose. A verdict that was cut off is left to its stage, since
   * the work may have changed meanwhile.
   */
  Optional<Move> repeatUnfinished(Optional<String> diff) {
    List<MemberTurnRequested> inFlight = state.pending().inFlight();
    if (!inFlight.isEmpty()) {
      List<String> members = inFlight.stream().map(MemberTurnRequested::member).toList();
      return Optional.of(prompt(members, inFlight.get(0).purpose(), diff));
    }
    List<MemberTurn> cutOff = Immutable.without(state.pending().cutOff(), state::followsChecks);
    List<String> members = cutOff.stream().map(MemberTurn::member).toList();
    return cutOff.stream().findFirst().map(turn -> prompt(members, turn.purpose(), diff));
  }

  /** For the marker alone, if the member's latest turn for this purpose left doubt. */
  Optional<Move> askAgain(String member, Purpose purpose) {
    return state
        .current()
        .verdictTurn(member, purpose)
        .filter(turn -> turn.purpose() == purpose && TurnReader.leavesDoubt(turn))
        .map(turn -> ask(member, Purpose.VERDICT));
  }

  /** The others read their messages first, since this member's turn is the iteration's last. */
  Move askAfterMessages(String member, Purpose purpose) {
    List<String> readers =
        Immutable.without(state.messages().readersDue(state.spec().team()), member::equals);
    return readers.isEmpty() ? ask(member, purpose) : ask(readers.get(0), Purpose.MESSAGE);
  }

  Move ask(String member, Purpose purpose) {
    return ask(List.of(member), purpose, Optional.empty());
  }

  /** A new turn starts from all that has been merged. */
  Move ask(List<String> members, Purpose purpose, Optional<String> diff) {
    List<String> behind =
        members.stream().filter(member -> state.worktrees().of(member).canCatchUp()).toList();
    return behind.isEmpty() ? prompt(members, purpose, diff) : catchUp(behind);
  }

  Move catchUp(List<String> members) {
    List<Move.CatchUp.Worktree> worktrees = new ArrayList<>();
    for (String member : members) {
      MemberWorktrees.Status status = state.worktrees().of(member);
      worktrees.add(new Move.CatchUp.Worktree(member, status.conflict(), status.oneSideMeant()));
    }
    return new Move.CatchUp(List.copyOf(worktrees));
  }

  Move prompt(List<String> members, Purpose purpose, Optional<String> diff) {
    if (purpose == Purpose.WORK && diff.isEmpty() && members.stream().anyMatch(state::isApprover)) {
      return new Move.NeedDiff(TurnPrompts.DIFF_LIMIT, state.lastReviewed());
    }
    TurnPrompts prompts = new TurnPrompts(state);
    return new Move.Ask(
        purpose, members.stream().map(member -> prompts.turn(member, purpose, diff)).toList());
  }
}
