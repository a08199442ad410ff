package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Added;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.review.finding.domain.ReviewReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * A fact about a run. The journal stores these, and listeners get each one once it is durable. More
 * kinds may be added, so a listener should pass over those that it does not know.
 */
public sealed interface RunEvent {
  /**
   * The run began.
   *
   * @param project the project whose run it is, if that was recorded
   */
  record RunStarted(String run, RunSpec spec, Instant at, @Added Optional<ProjectId> project)
      implements RunEvent {
    public RunStarted(String run, RunSpec spec, Instant at) {
      this(run, spec, at, Optional.empty());
    }
  }

  /** The run's workspace is there, and so are those that members have to themselves. */
  record WorkspaceReady(Site site, Map<String, Site> members) implements RunEvent {}

  /**
   * A worktree's folder was lost, and has been made anew from its last save.
   *
   * @param owner the member whose worktree it is; empty for the run's own, here and below
   */
  record WorkspaceRebuilt(Optional<String> owner) implements RunEvent {}

  /** A workspace is now in this folder, since the project or its state folder was moved. */
  record WorkspaceMoved(Optional<String> owner, String folder) implements RunEvent {}

  /** A setup command began. */
  record SetupStarted(String command, Optional<String> owner) implements RunEvent {}

  /** A setup command ended. */
  record SetupEnded(String command, Optional<String> owner, CheckResult result)
      implements RunEvent {}

  /**
   * A gate began its check; in iteration 0, the one before any work.
   *
   * @param clean present if it runs on a clean checkout, and not in the workspace
   */
  record GateStarted(int iteration, String gate, @Added Optional<CleanRun> clean)
      implements RunEvent {
    public GateStarted(int iteration, String gate) {
      this(iteration, gate, Optional.empty());
    }
  }

  /**
   * A run of a gate on a clean checkout of the branch's commit.
   *
   * @param gate its index among the spec's gates
   * @param restored the files that were first put back as they were at the start
   */
  record CleanRun(int gate, List<String> restored) {
    public CleanRun {
      restored = List.copyOf(restored);
    }
  }

  /**
   * A gate finished its check.
   *
   * @param cause what alone kept it from passing, if that is known
   * @param clean present if it ran on a clean checkout, and not in the workspace
   */
  record GateEnded(
      int iteration,
      String gate,
      CheckResult result,
      @Added Optional<FailureCause> cause,
      @Added Optional<CleanRun> clean)
      implements RunEvent {
    public GateEnded(int iteration, String gate, CheckResult result, Optional<FailureCause> cause) {
      this(iteration, gate, result, cause, Optional.empty());
    }

    public GateEnded(int iteration, String gate, CheckResult result) {
      this(iteration, gate, result, Optional.empty());
    }

    /** The usage limit that kept it from passing, if one did. Such a check is made again. */
    public Optional<FailureCause.UsageLimit> usageLimit() {
      return cause
          .filter(FailureCause.UsageLimit.class::isInstance)
          .map(FailureCause.UsageLimit.class::cast);
    }
  }

  /** The saved work was looked at. */
  record WorkInspected(Snapshot snapshot, Inspection inspection) implements RunEvent {}

  /** The work has been checked, and this is what the approver and the judge are shown. */
  record EvidenceGathered(int iteration, Evidence evidence) implements RunEvent {}

  /** A run that was stored without {@link RunSpec#requiresProof} has it from here on. */
  record ProofRequired() implements RunEvent {}

  /**
   * The user answered a blocked run. Any text has also been sent to the team, as a message.
   *
   * @param allowed for each file whose edits are allowed, the commit that holds them
   * @param allowsAll whether any later change to what checks are made of is allowed too
   */
  record UserAnswered(String text, Map<String, String> allowed, boolean allowsAll)
      implements RunEvent {
    public UserAnswered {
      allowed = Collections.unmodifiableMap(new TreeMap<>(allowed));
    }
  }

  /**
   * The user has an ended run go on, with these limits afresh. Its iterations count on, and no
   * earlier turn, approval or check counts towards completing it.
   *
   * @param instruction it has also been sent to the team, as a message
   */
  record FollowUpRequested(
      String instruction,
      boolean mergesUsersWork,
      int maxIterations,
      Budget budget,
      Budget turnBudget)
      implements RunEvent {}

  /**
   * The user's checkout was merged into the run's workspace, or a conflict of that was looked at.
   *
   * @param base that of the run's change from here on; it moves once no conflict is left
   */
  record UsersWorkMerged(Snapshot snapshot, Snapshot base, Optional<MergeConflict> conflict)
      implements RunEvent {}

  /** An iteration began. They count from 1. */
  record IterationStarted(int iteration) implements RunEvent {}

  /** A member was given a turn. A new host says so again of the turn that was in flight. */
  record MemberTurnRequested(String member, int iteration, MemberTurn.Purpose purpose, String turn)
      implements RunEvent {}

  /** A member's turn ended. */
  record MemberTurnEnded(MemberTurn turn) implements RunEvent {}

  /**
   * The workspace was looked at after a turn or a command, and any change was committed.
   *
   * @param member whose turn it was; empty after a command
   * @param byUser true if the user made the change while the run stood still; then no member did
   */
  record WorkSaved(
      Optional<String> member,
      Optional<String> owner,
      Snapshot snapshot,
      boolean changed,
      @Added Optional<Boolean> byUser)
      implements RunEvent {
    public WorkSaved(
        Optional<String> member, Optional<String> owner, Snapshot snapshot, boolean changed) {
      this(member, owner, snapshot, changed, Optional.empty());
    }
  }

  /** A workspace could not be saved. The run will fail, whatever else it was stopping for. */
  record SaveFailed(Optional<String> owner, String reason) implements RunEvent {}

  /** The radar looked at the members' worktrees, before their work is merged. */
  record Surveyed(RadarSurvey survey) implements RunEvent {}

  /** A member's work is on the run's branch, which is now this. */
  record WorkMerged(String member, Snapshot snapshot, boolean changed) implements RunEvent {}

  /** A member's work conflicts with the run's branch, and goes back to it. */
  record MergeRefused(String member, List<String> files) implements RunEvent {}

  /** The run's branch was merged into a member's worktree, or a conflict there was looked at. */
  record CaughtUp(String member, Snapshot snapshot, Optional<MergeConflict> conflict)
      implements RunEvent {}

  /** What a team of reviewers is to review; empty if the workspace has no history. */
  record ChangeFound(Optional<Patch> patch) implements RunEvent {}

  /** What the team's reviewers said was made into one review. */
  record FindingsMerged(int iteration, ReviewReport report, @Added Optional<String> review)
      implements RunEvent {
    /** Of the team's own reviewers, which have no review's id. */
    public FindingsMerged(int iteration, ReviewReport report) {
      this(iteration, report, Optional.empty());
    }
  }

  /** The user sent a message to a member, or with none to the team. */
  record MessageSent(Optional<String> member, String text) implements RunEvent {}

  /** The user stopped a member's turn, which has yet to end. */
  record MemberStopped(String member) implements RunEvent {}

  /** The run will go back to an iteration's start. This may follow its end, and undoes that. */
  record RewindRequested(int iteration, String instruction) implements RunEvent {}

  /** Files, conversations and the run's state are as they were just before an iteration. */
  record RunRewound(int iteration) implements RunEvent {}

  /** The orchestrator's reply was read. With no assignment in it, the orchestrator is reminded. */
  record PlanRead(Plan plan) implements RunEvent {}

  /** The work was sent back, so the workers keep their tasks and the orchestrator is not asked. */
  record PlanKept(Plan plan) implements RunEvent {}

  /**
   * The judge's reply was read.
   *
   * @param complete what the judge said, which may yet be overridden
   * @param score an evaluator's, from 0 to 1
   */
  record Judged(boolean complete, OptionalDouble score) implements RunEvent {}

  /**
   * An iteration ended.
   *
   * @param reasons what kept the run from completing, as far as Muster saw
   * @param stalled whether it brought no new code, and no new judgement or objection
   */
  record IterationEnded(
      int iteration, IterationVerdict verdict, List<String> reasons, boolean stalled)
      implements RunEvent {
    public IterationEnded {
      reasons = List.copyOf(reasons);
    }
  }

  /** Something that the user should know, and that does not end the run. */
  record Noticed(String notice) implements RunEvent {}

  /** The run will pause as soon as what is under way has finished and been saved. */
  record PauseRequested() implements RunEvent {}

  /** Nothing is under way, and nothing starts until the run is resumed. */
  record RunPaused() implements RunEvent {}

  /**
   * The run waits for a usage limit to reset. Nothing is under way, and all work is saved.
   *
   * @param metBy the members, or the gate, that met one and will be asked again
   * @param reason what the agent said
   * @param resetsAt empty if it did not say
   * @param until when the run tries again
   */
  record UsageWaitStarted(
      List<String> metBy, String reason, Optional<Instant> resetsAt, Instant since, Instant until)
      implements RunEvent {
    public UsageWaitStarted {
      metBy = List.copyOf(metBy);
    }
  }

  /**
   * The wait is over. The run's end also ends it, with no such event.
   *
   * @param early whether a rewind, or a host that will not wait so long, cut it short
   */
  record UsageWaitEnded(boolean early) implements RunEvent {}

  /** The run goes on, after a pause or under a new host. This undoes an end that can be resumed. */
  record RunResumed() implements RunEvent {}

  /**
   * The working time since the start, or the latest follow-up. Only a run with a time budget counts
   * it, every few seconds.
   */
  record TimeSpent(Duration total) implements RunEvent {}

  /** The run will end like this as soon as what is under way has stopped and been saved. */
  record RunStopping(RunOutcome outcome, String reason) implements RunEvent {}

  /**
   * The run ended. The last event, unless the run is rewound, resumed or given a follow-up.
   *
   * @param mayPass true if it failed for a cause that may pass, such as a full disk
   * @param question what a blocked run asks of its user
   */
  record RunEnded(
      RunOutcome outcome,
      String reason,
      @Added Optional<Boolean> mayPass,
      @Added Optional<String> question)
      implements RunEvent {
    public RunEnded(RunOutcome outcome, String reason, Optional<Boolean> mayPass) {
      this(outcome, reason, mayPass, Optional.empty());
    }

    public RunEnded(RunOutcome outcome, String reason) {
      this(outcome, reason, Optional.empty());
    }

    /** A failure that the run can be resumed from. */
    public static RunEnded failedForNow(String reason) {
      return new RunEnded(RunOutcome.FAILED, reason, Optional.of(true));
    }

    /** Whether {@code Muster.resume} goes on with the run. */
    public boolean canBeResumed() {
      return outcome == RunOutcome.USAGE_LIMITED
          || outcome == RunOutcome.BLOCKED
          || mayPass.orElse(false);
    }
  }

  /** What a member is doing. It is stored with the member's session, not with the run. */
  record MemberActivity(String member, SessionEvent event) implements RunEvent {}

  /** Never stored: the radar has just seen two members collide, perhaps in mid-turn. */
  record CollisionFound(RadarSurvey.Collision collision) implements RunEvent {}

  /** Never stored: this listener fell so far behind that it was spared this many events. */
  record Missed(long count) implements RunEvent {}

  /** What an iteration came to. */
  enum IterationVerdict {
    /** The goal is met. */
    COMPLETE,
    /** The judge wants more work; or a worker or the approver has yet to have its turn. */
    NEEDS_WORK,
    /** The judge said complete, and a worker, the approver or a gate stands against that. */
    OVERRIDDEN,
    /** There was no plan, no judgement, or no assigned worker that succeeded. */
    FAILED,
    /** A check failed or the approver objected, and that goes straight back to the workers. */
    SENT_BACK
  }
}
