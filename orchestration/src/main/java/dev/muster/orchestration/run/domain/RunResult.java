package dev.muster.orchestration.run.domain;

import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a run ended, and where its work is. Immutable, and equal by value. */
public sealed interface RunResult permits RunResultValue {
  /** The run's id. */
  String run();

  RunOutcome outcome();

  /** Why it ended, for a person to read. */
  String reason();

  /**
   * Whether {@code Muster.resume} goes on with it: it is blocked, a usage limit stopped it, or git,
   * the disk, the journal or the JVM failed.
   */
  boolean canBeResumed();

  /** What a {@linkplain RunOutcome#BLOCKED blocked} run asks of its user. */
  Optional<String> question();

  /**
   * The team's last word: its summary, or else its workers' latest reports. If the goal was a
   * question, this answers it.
   */
  Optional<String> answer();

  /** What Muster saw of the work as it ended; nothing, if it changed after the last look. */
  Evidence evidence();

  /** How many iterations began. */
  int iterations();

  /** The branch that holds the work; empty in place, or if the run ended before it had one. */
  Optional<String> branch();

  /** The commit that its change builds on: its start, or the user's work that was merged in. */
  Optional<String> base();

  /** The folder that the team worked in. It is kept. */
  Optional<String> workspace();

  /** Whether the workspace differs from how it began. */
  boolean changed();

  /** The worktrees that members had to themselves, by member. They are kept too. */
  Map<String, Site> worktrees();

  /** The members whose own branches hold work that {@link #branch} lacks. */
  List<String> unmerged();

  /**
   * What the team's own reviewers found, merged; empty if it has none, or they did not get so far.
   * The reports of a panel that is a gate are in the run's log, as {@code panelReviews}.
   */
  Optional<ReviewReport> teamReview();

  /**
   * Every turn, in order of ending, but for those that a rewind took back. A very long answer lacks
   * its middle here; its session's history has all of it.
   */
  List<MemberTurn> turns();

  /** The turns that rewinds took back. */
  List<MemberTurn> takenBack();

  /** Each time that it waited for a usage limit to reset, in order. */
  List<RunEvent.UsageWaitStarted> usageWaits();

  /** What else the user should know, in order. */
  List<String> notices();

  /** All that turns and gates spent, what was taken back too; empty if none said. */
  Optional<Usage> usage();
}
