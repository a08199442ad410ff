package dev.muster.harness;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * All that decides a trial: the same schedule gives the same transcript. It comes from {@link
 * Generators#schedules} or {@link Trial#schedule}. Immutable.
 */
public final class Schedule {
  private final Scenario scenario;
  private final long seed;
  private final List<Action> actions;

  Schedule(Scenario scenario, long seed, List<Action> actions) {
    this.scenario = requireNonNull(scenario, "scenario");
    this.seed = seed;
    this.actions = List.copyOf(actions);
  }

  public Scenario scenario() {
    return scenario;
  }

  /** Picks the set-up, such as the kind of agent and the budgets. */
  public long seed() {
    return seed;
  }

  List<Action> actions() {
    return actions;
  }

  Schedule with(List<Action> actions) {
    return new Schedule(scenario, seed, actions);
  }

  @Override
  public String toString() {
    return scenario + " seed " + seed + ": " + actions;
  }
}
