package dev.muster.harness;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/** What came of one schedule. Immutable. */
public final class Trial {
  private final Schedule schedule;
  private final List<String> faults;
  private final Optional<Violation> violation;
  private final List<TrialLog.Line> lines;

  Trial(Schedule schedule, TrialLog log) {
    this.schedule = schedule;
    this.faults = log.faults();
    this.violation = log.violation();
    this.lines = log.lines();
  }

  /** The actions that applied. Replaying them gives this trial again. */
  public Schedule schedule() {
    return schedule;
  }

  /** How many actions applied. The engine's own tasks and the winding down are not counted. */
  public int steps() {
    return schedule.actions().size();
  }

  /** The faults that took effect, in order. One that was prepared and never met is not here. */
  public List<String> faults() {
    return faults;
  }

  /** The invariant at which the trial stopped, and what was seen; empty if all held. */
  public Optional<String> violation() {
    return violation.map(Violation::toString);
  }

  Optional<Invariant> broken() {
    return violation.map(Violation::invariant);
  }

  /** The actions, agent traffic and stored events, a line each, with their virtual times. */
  public String transcript() {
    return lines.stream().map(TrialLog.Line::toString).collect(joining("\n"));
  }

  /** The scenario, the seed, the verdict and the transcript. */
  @Override
  public String toString() {
    return schedule.scenario()
        + " seed "
        + schedule.seed()
        + ", "
        + steps()
        + " steps: "
        + violation().orElse("no violation")
        + "\n"
        + transcript();
  }
}
