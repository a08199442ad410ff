package dev.muster.orchestration.reflect.domain;

import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.List;
import java.util.Optional;

/**
 * The part of the run machine that says who works next, in any {@link Team.Mode}, until the goal is
 * met or it can say why not. Every mode but reflect ends after one iteration. It folds the run's
 * events, and its next move follows from them alone. Immutable, and equal by value.
 */
public sealed interface ReflectCycle permits Cycle {
  /** The cycle before its first iteration. */
  static ReflectCycle of(RunSpec spec) {
    return new Cycle(
        spec,
        List.of(),
        List.of(),
        Round.numbered(0),
        Optional.empty(),
        Standing.NONE,
        Stalls.NONE,
        0,
        Flights.NONE,
        Desks.of(spec),
        Mail.NONE,
        Subject.UNREAD);
  }

  ReflectCycle apply(RunEvent event);

  /** The iteration that began last; 0 before the first. */
  int iteration();

  /** The turns that were asked for and have not finished. */
  List<RunEvent.MemberTurnRequested> inFlight();

  /** Whether the user has stopped this member's turn in flight. */
  boolean isStopping(String member);

  /** The members whose own worktrees hold work that the run's branch lacks. */
  List<String> unmerged();

  /** The members that have yet to read a message. */
  List<String> owedMessages();

  /** Why this message cannot be taken, if so. */
  Optional<String> refusal(RunEvent.MessageSent message);

  /** What the team's reviewers found, in this iteration or else the one before. */
  Optional<ReviewReport> review();

  /**
   * What to do once no task is under way and the work is saved.
   *
   * @param diff the answer to a {@link Move.NeedDiff}; otherwise empty
   */
  Move next(Optional<String> diff);

  /** The cycle's next step. More kinds may be added. */
  sealed interface Move {
    /** Record this. */
    record Note(RunEvent event) implements Move {}

    /** Give these members a turn each, at the same time. */
    record Ask(MemberTurn.Purpose purpose, List<Turn> turns) implements Move {
      /** One member's prompt, and whether it begins a new conversation. */
      public record Turn(String member, String prompt, boolean afresh) {
        public Turn(String member, String prompt) {
          this(member, prompt, false);
        }
      }
    }

    /** Ask again, with the diff, cut to about this many characters. */
    record NeedDiff(int limit) implements Move {}

    /** Read the change that the team is to review, up to this many characters. */
    record NeedChange(int limit) implements Move {}

    /** Run the gate at this index. */
    record Check(int gate) implements Move {}

    /** Ask the radar. */
    record Survey() implements Move {}

    /** Merge these members' work into the run's branch, in this order. */
    record Merge(List<String> members) implements Move {}

    /** Merge the run's branch into these members' worktrees. */
    record CatchUp(List<Desk> desks) implements Move {
      /** A member's worktree, and any conflict there that it may have resolved. */
      public record Desk(String member, Optional<MergeConflict> conflict, boolean oneSideMeant) {}
    }

    /** End the run. */
    record End(RunOutcome outcome, String reason) implements Move {}
  }
}
