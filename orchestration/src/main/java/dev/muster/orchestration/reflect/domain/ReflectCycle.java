package dev.muster.orchestration.reflect.domain;

import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.reflect.internal.domain.CycleState;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The part of the run machine that says who works next, in any {@link Team.Mode}, until the goal is
 * met or it can say why not. Every mode but reflect ends after one iteration. It folds the run's
 * events, and its next move follows from them alone. Immutable, and equal by value.
 */
public sealed interface ReflectCycle permits CycleMachine {
  /** The cycle before its first iteration. */
  static ReflectCycle of(RunSpec spec) {
    return new CycleMachine(CycleState.of(spec));
  }

  /** The cycle after one more of the run's events. */
  ReflectCycle apply(RunEvent event);

  /** The iteration that began last; 0 before the first. */
  int iteration();

  /** The user's latest follow-up, if there has been one. */
  Optional<RunEvent.FollowUpRequested> followUp();

  /** The first iteration of that follow-up, or else 1. */
  int firstIteration();

  /** The turns that were asked for and have not finished. */
  List<RunEvent.MemberTurnRequested> inFlight();

  /** Whether a member has asked the user something, and no other is still at work. */
  boolean hasQuestion();

  /** Whether the user has stopped this member's turn in flight. */
  boolean isStopping(String member);

  /** The members whose own worktrees hold work that the run's branch lacks. */
  List<String> unmerged();

  /** What is still to be resolved of merging the user's checkout. */
  Optional<MergeConflict> conflictWithUser();

  /** The members that have yet to read a message. */
  List<String> withUnreadMessages();

  /** Why this message cannot be taken, if so. */
  Optional<String> refusal(RunEvent.MessageSent message);

  /** What the team's reviewers found, in this iteration or else the one before. */
  Optional<ReviewReport> review();

  /** As {@link RunSpec#requiresProof}, or since {@link RunEvent.ProofRequired}. */
  boolean requiresProof();

  /** What was seen of the work as it stands. */
  Evidence evidence();

  /** The team's last word, if it has said any. */
  Optional<String> answer();

  /**
   * The next move, once no task is under way and the work is saved.
   *
   * @param diff the answer to a {@link Move.NeedDiff}; otherwise empty
   */
  Move next(Optional<String> diff);

  /** The cycle's next move. More kinds may be added. */
  sealed interface Move {
    /** Record this. */
    record RecordEvent(RunEvent event) implements Move {}

    /** Give these members a turn each, at the same time. */
    record Ask(MemberTurn.Purpose purpose, List<Turn> turns) implements Move {
      /** One member's prompt, and whether it begins a new conversation. */
      public record Turn(String member, String prompt, boolean afresh) {
        public Turn(String member, String prompt) {
          this(member, prompt, false);
        }
      }
    }

    /**
     * Ask again, with the diff since a save or else the start, cut to about this many characters.
     */
    record NeedDiff(int limit, Optional<Snapshot> since) implements Move {}

    /** Look at the saved work. The map has the commit of each file whose edits are allowed. */
    record Inspect(Map<String, String> allowed) implements Move {}

    /** Read the change that the team is to review, up to this many characters. */
    record NeedChange(int limit) implements Move {}

    /** Run the gate at this index, in the workspace. */
    record Check(int gate) implements Move {}

    /** Run it on a clean checkout, with these files as they were at the start or as allowed. */
    record CheckClean(int gate, List<String> restored, Map<String, String> allowed)
        implements Move {}

    /** End the run until its user answers. */
    record Block(String reason, String question) implements Move {}

    /** Ask the radar. */
    record AskRadar() implements Move {}

    /** Merge these members' work into the run's branch, in this order. */
    record Merge(List<String> members) implements Move {}

    /** Merge the run's branch into these members' worktrees. */
    record CatchUp(List<Worktree> worktrees) implements Move {
      /** A member's worktree, and any conflict there that it may have resolved. */
      public record Worktree(
          String member, Optional<MergeConflict> conflict, boolean oneSideMeant) {}
    }

    /** Merge the user's checkout into the run's workspace, or look at the conflict of that. */
    record MergeUsersWork(Optional<MergeConflict> conflict, boolean oneSideMeant) implements Move {}

    /** End the run. */
    record End(RunOutcome outcome, String reason) implements Move {}
  }
}
