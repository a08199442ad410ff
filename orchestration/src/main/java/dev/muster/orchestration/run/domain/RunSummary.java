package dev.muster.orchestration.run.domain;

import java.util.Optional;

/** A line in the list of a project's runs. Immutable, and equal by value. */
public sealed interface RunSummary permits RunSummaryValue {
  static RunSummary of(RunEvent.RunStarted started, Optional<RunOutcome> outcome) {
    return new RunSummaryValue(started.run(), outcome, Optional.of(started), Optional.empty());
  }

  static RunSummary unreadable(String run, String problem) {
    return new RunSummaryValue(run, Optional.empty(), Optional.empty(), Optional.of(problem));
  }

  /** The run's id. */
  String run();

  /** Empty until the run ends, and if it cannot be read. */
  Optional<RunOutcome> outcome();

  /** When it began and with what team and goal; empty if it cannot be read. */
  Optional<RunEvent.RunStarted> started();

  /** Why it cannot be read, if so. */
  Optional<String> problem();
}
