package dev.muster.harness;

import static java.util.Objects.requireNonNull;

import java.util.List;

/**
 * All that decides a trial: the same schedule gives the same transcript.
 *
 * @param seed picks the set-up, such as the kind of agent and the budgets
 */
public record Schedule(Scenario scenario, long seed, List<Action> actions) {
  public Schedule {
    requireNonNull(scenario, "scenario");
    actions = List.copyOf(actions);
  }

  Schedule with(List<Action> actions) {
    return new Schedule(scenario, seed, actions);
  }
}
