package dev.muster.orchestration.run.domain;

import java.util.Optional;

/** A line in the list of a project's runs. Immutable, and equal by value. */
public sealed interface RunSummary permits RunSummaryValue {
  /** For a run of which only the outcome is known. */
  static RunSummary of(RunEvent.RunStarted started, Optional<RunOutcome> outcome) {
    boolean over =
        outcome
            .filter(one -> one != RunOutcome.USAGE_LIMITED && one != RunOutcome.BLOCKED)
            .isPresent();
    return new RunSummaryValue(
        started.run(), outcome, over, Optional.of(started), Optional.empty(), 0);
  }

  /** For a run that has this many events. */
  static RunSummary of(
      RunEvent.RunStarted started, Optional<RunEvent.RunEnded> end, long position) {
    return new RunSummaryValue(
        started.run(),
        end.map(RunEvent.RunEnded::outcome),
        end.filter(ended -> !ended.canBeResumed()).isPresent(),
        Optional.of(started),
        Optional.empty(),
        position);
  }

  static RunSummary unreadable(String run, String problem) {
    return new RunSummaryValue(
        run, Optional.empty(), false, Optional.empty(), Optional.of(problem), 0);
  }

  /** The run's id. */
  String run();

  /** Empty until the run ends, and if it cannot be read. */
  Optional<RunOutcome> outcome();

  /** Whether it has ended, and cannot be resumed. */
  boolean isOver();

  /** When it began and with what team and goal; empty if it cannot be read. */
  Optional<RunEvent.RunStarted> started();

  /** Why it cannot be read, if so. */
  Optional<String> problem();

  /** How many events it had, or 0 if it cannot be read. While this stays, so does its state. */
  long position();
}
