package dev.muster.orchestration.run.domain;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A fact about a run. The journal stores these, and listeners get each one once it is durable. More
 * kinds may be added, so a listener should pass over those that it does not know.
 */
public sealed interface RunEvent {
  /** The run began. */
  record RunStarted(String run, RunSpec spec, Instant at) implements RunEvent {}

  /** The workspace is there. */
  record WorkspaceReady(Site site) implements RunEvent {}

  /** A setup command began. */
  record SetupStarted(String command) implements RunEvent {}

  /** A setup command ended. */
  record SetupFinished(String command, CheckResult result) implements RunEvent {}

  /** A gate began its check; in iteration 0, the one before any work. */
  record GateStarted(int iteration, String gate) implements RunEvent {}

  /** A gate finished its check. */
  record GateChecked(int iteration, String gate, CheckResult result) implements RunEvent {}

  /** An iteration began. They count from 1. */
  record IterationStarted(int iteration) implements RunEvent {}

  /** A member was given a turn. A new host says so again of the turn that was in flight. */
  record TurnRequested(String member, int iteration, MemberTurn.Purpose purpose)
      implements RunEvent {}

  /** A member's turn ended. */
  record TurnFinished(MemberTurn turn) implements RunEvent {}

  /**
   * The workspace was looked at after a turn or a command, and any change was committed.
   *
   * @param member whose turn it was; empty after a command
   */
  record WorkSaved(Optional<String> member, Snapshot snapshot, boolean changed)
      implements RunEvent {}

  /** The orchestrator's reply was read. With no assignment in it, the orchestrator is reminded. */
  record PlanRead(Plan plan) implements RunEvent {}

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
   * @param reasons why the verdict was overridden, or why the iteration failed
   * @param stalled whether it brought no new judgement and no new code
   */
  record IterationEnded(int iteration, Verdict verdict, List<String> reasons, boolean stalled)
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

  /** The run goes on, after a pause or under a new host. */
  record RunResumed() implements RunEvent {}

  /** The working time so far. Only a run with a time budget counts it, every few seconds. */
  record TimeSpent(Duration total) implements RunEvent {}

  /** The run will end like this as soon as what is under way has stopped and been saved. */
  record RunStopping(RunOutcome outcome, String reason) implements RunEvent {}

  /** The run ended. The last event. */
  record RunEnded(RunOutcome outcome, String reason) implements RunEvent {}

  /** What a member is doing. It is stored with the member's session, not with the run. */
  record MemberActivity(String member, SessionEvent event) implements RunEvent {}

  /** Never stored: this listener fell so far behind that it was spared this many events. */
  record Missed(long count) implements RunEvent {}

  /** What an iteration came to. */
  enum Verdict {
    /** The goal is met. */
    COMPLETE,
    /** The judge wants more work. */
    NEEDS_WORK,
    /** The judge said complete, and a worker, the approver or a gate stands against that. */
    OVERRIDDEN,
    /** There was no plan, no judgement, or no assigned worker that succeeded. */
    FAILED
  }
}
