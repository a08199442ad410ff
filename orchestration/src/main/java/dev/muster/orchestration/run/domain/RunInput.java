package dev.muster.orchestration.run.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Added;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a driver tells the {@link RunMachine}. More kinds may be added. */
public sealed interface RunInput {
  /** Begin the run. It changes nothing in one that has begun. */
  record Start(String run, RunSpec spec, @Added Optional<ProjectId> project) implements RunInput {
    public Start(String run, RunSpec spec) {
      this(run, spec, Optional.empty());
    }
  }

  /** Stop what is under way, keep the work, and end as cancelled. */
  record Cancel(String reason) implements RunInput {}

  /**
   * The state was folded from the journal by a new driver; its first input.
   *
   * @param rewind what to do once the run is taken over; with it, even an ended run goes on
   * @param maxUsageWait in place of {@link RunSpec#maxUsageWait}, for as long as this driver has it
   * @param moved the workspaces that are no longer where the run has them
   * @param answer without one, a run that is blocked or over stays so
   */
  record Restart(
      Optional<Rewind> rewind,
      @Added Optional<Duration> maxUsageWait,
      @Added Optional<List<RunEvent.WorkspaceMoved>> moved,
      @Added Optional<UserAnswer> answer)
      implements RunInput {
    public Restart(
        Optional<Rewind> rewind,
        Optional<Duration> maxUsageWait,
        Optional<List<RunEvent.WorkspaceMoved>> moved) {
      this(rewind, maxUsageWait, moved, Optional.empty());
    }

    public Restart(Optional<Rewind> rewind, Optional<Duration> maxUsageWait) {
      this(rewind, maxUsageWait, Optional.empty());
    }

    public Restart(Optional<Rewind> rewind) {
      this(rewind, Optional.empty());
    }

    public Restart() {
      this(Optional.empty());
    }
  }

  /**
   * What the user says to a run that has ended: the answer if it is blocked, and else a follow-up.
   *
   * @param text may be blank
   * @param allowsTestChanges allows the edits that a blocked run's evidence shows; if it shows
   *     none, and in a follow-up, all later ones
   * @param mergesUsersWork makes it a follow-up in any case
   * @param maxIterations a follow-up's, in place of the spec's; the budgets likewise
   */
  record UserAnswer(
      String text,
      boolean allowsTestChanges,
      @Added Optional<Boolean> mergesUsersWork,
      @Added Optional<Integer> maxIterations,
      @Added Optional<Budget> budget,
      @Added Optional<Budget> turnBudget) {
    public UserAnswer(String text, boolean allowsTestChanges) {
      this(
          text,
          allowsTestChanges,
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty());
    }

    /** Whether it does more than allow edits. */
    public boolean instructs() {
      return !text.isBlank() || mergesUsersWork.orElse(false);
    }
  }

  /** Something that the machine may refuse. It answers with a {@link RunEffect.Reply}. */
  sealed interface Request extends RunInput {}

  /** Give the user's message to a member, or with none to the team. */
  record Send(Optional<String> member, String text) implements Request {
    public Send {
      Preconditions.notBlank("the message", text);
    }
  }

  /** Abort a member's turn, and go on. */
  record StopMember(String member) implements Request {}

  /** Go back to the start of an iteration, and go on with this instruction, which may be blank. */
  record Rewind(int iteration, String instruction) implements Request {
    public Rewind {
      requireNonNull(instruction, "instruction");
    }
  }

  /** A running turn has spent this much more. A driver need tell only of turns that run at once. */
  record Spent(String turn, Usage usage) implements RunInput {}

  /** Let what is under way finish, then start nothing. */
  record Pause() implements RunInput {}

  /** Undo a {@link Pause}. */
  record Resume() implements RunInput {}

  /** A timer is due. The machine hands these out in {@link RunEffect.SetTimer}. */
  record Tick(long key) implements RunInput {}

  /**
   * How a {@link RunEffect.Task} went. It changes nothing unless the machine waits for that step.
   */
  sealed interface Answer extends RunInput {
    long step();
  }

  /** Answers {@link RunEffect.OpenWorkspace}. */
  record WorkspaceOpened(long step, Site site, Map<String, Site> members, List<String> notices)
      implements Answer {}

  /** Answers {@link RunEffect.TakeOver}, with the workspaces that were lost and made anew. */
  record TakenOver(long step, List<Site> rebuilt) implements Answer {}

  /**
   * Answers {@link RunEffect.RunSetup} and {@link RunEffect.CheckGate}.
   *
   * @param cause what alone kept a gate from passing, if that is known
   */
  record Checked(long step, CheckResult result, @Added Optional<FailureCause> cause)
      implements Answer {
    public Checked(long step, CheckResult result) {
      this(step, result, Optional.empty());
    }
  }

  /** Answers {@link RunEffect.TakeTurn}. */
  record TurnTaken(long step, String session, TurnResult result) implements Answer {}

  /** Answers {@link RunEffect.SaveWork}. */
  record Saved(long step, Snapshot snapshot, List<String> notices) implements Answer {}

  /** Answers {@link RunEffect.InspectWork}. */
  record Inspected(long step, Inspection inspection) implements Answer {}

  /** Answers {@link RunEffect.ReadDiff}. */
  record DiffRead(long step, String diff) implements Answer {}

  /** Answers {@link RunEffect.ReadChange}; with nothing, if the workspace has no history. */
  record ChangeRead(long step, Optional<Patch> patch) implements Answer {}

  /** Answers {@link RunEffect.AskRadar}. */
  record RadarRead(long step, RadarSurvey survey, List<String> notices) implements Answer {}

  /** Answers {@link RunEffect.MergeWork}, for each offer in order. */
  record Merged(long step, List<MergeAttempt> landings, List<String> notices) implements Answer {}

  /** Answers {@link RunEffect.CatchUp}. */
  record Updated(long step, WorktreeUpdate update, List<String> notices) implements Answer {}

  /** Answers {@link RunEffect.MergeUsersWork}. */
  record MergedUsersWork(long step, RunEvent.UsersWorkMerged merged, List<String> notices)
      implements Answer {}

  /** Answers {@link RunEffect.Restore}. */
  record Restored(long step, List<String> notices) implements Answer {}

  /**
   * Answers any task that could not be carried out. The run fails with this reason.
   *
   * @param mayPass true for a failure of git, the disk or the host's JVM. The run can then be
   *     resumed, and asks for the task again.
   */
  record TaskFailed(long step, String reason, @Added Optional<Boolean> mayPass) implements Answer {
    public TaskFailed(long step, String reason) {
      this(step, reason, Optional.empty());
    }
  }
}
