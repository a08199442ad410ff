package dev.muster.orchestration.run.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.gate.domain.CheckResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds a run to its budgets.
 *
 * <p>Time is the sum of the timers that have fired while the run was going, so neither sleep, a
 * clock change, a pause, a wait for a usage limit nor a dead host is charged for. A crash forgives
 * at most one timer's worth.
 */
final class Budgets {
  private static final Duration TICK = Duration.ofSeconds(5);

  private Budgets() {}

  /** Sets the next timer, in place of any other, if time is limited. */
  static void startClock(RunTransition run) {
    run.facts()
        .allowance()
        .budget()
        .time()
        .ifPresent(
            limit -> {
              Duration left = limit.minus(run.facts().allowance().timeSpent());
              run.setTimer(left.compareTo(TICK) < 0 ? left : TICK, Optional.empty());
            });
  }

  static void ticked(RunTransition run, Duration delay) {
    Duration total = run.facts().allowance().timeSpent().plus(delay);
    Duration limit = run.facts().allowance().budget().time().orElseThrow();
    run.record(new RunEvent.TimeSpent(total));
    if (total.compareTo(limit) >= 0) {
      run.stop(RunOutcome.BUDGET_EXHAUSTED, reached(Excerpts.duration(limit)));
    } else {
      startClock(run);
    }
  }

  /** What the next turn may spend: its own budget, within what the run has left. */
  static Budget forTurn(RunFacts facts) {
    return facts.allowance().turnBudget().and(left(facts));
  }

  static Budget left(RunFacts facts) {
    return facts.allowance().budget().leftAfter(used(facts));
  }

  /**
   * A gate that passed may be the last thing needed; one that did not leaves nothing to go on with.
   */
  static void checked(RunTransition run, CheckResult result) {
    if (!result.passed() && result.usage().isPresent()) {
      run.facts()
          .allowance()
          .budget()
          .reachedBy(used(run.facts()))
          .ifPresent(limit -> run.stop(RunOutcome.BUDGET_EXHAUSTED, reached(limit)));
    }
  }

  /**
   * Each turn is held to all that the run had left when it began, which is too much for turns that
   * run at once. So they are held to it together, as they report.
   */
  static void spent(RunTransition run, RunInput.Spent report) {
    List<RunEffect.TakeTurn> running =
        run.state().pending().tasks(RunEffect.TakeTurn.class).toList();
    Optional<RunEffect.TakeTurn> reporter =
        running.stream().filter(turn -> turn.turn().equals(report.turn())).findFirst();
    if (reporter.isEmpty()) {
      return;
    }
    run.setPending(run.state().pending().spending(report.turn(), report.usage()));
    Map<String, Usage> spent = run.state().pending().usageByTurn();
    boolean stopsItself =
        running.size() == 1
            && reporter
                .get()
                .budget()
                .reachedBy(requireNonNull(spent.get(report.turn())))
                .isPresent();
    run.facts()
        .allowance()
        .budget()
        .reachedBy(spent.values().stream().reduce(used(run.facts()), Usage::plus))
        .filter(limit -> !stopsItself)
        .ifPresent(limit -> run.stop(RunOutcome.BUDGET_EXHAUSTED, reached(limit)));
  }

  /** Why not even a rewind would let the run go on, if so. */
  static Optional<String> exhaustedDespiteRewind(RunFacts facts) {
    Budget budget = facts.allowance().budget();
    return budget
        .reachedBy(used(facts))
        .or(
            () ->
                budget
                    .time()
                    .filter(limit -> facts.allowance().timeSpent().compareTo(limit) >= 0)
                    .map(Excerpts::duration))
        .map(limit -> reached(limit) + ", which a rewind does not give back");
  }

  /** Why no further turn can be afforded, if so. */
  static Optional<String> exhausted(RunFacts facts) {
    return facts
        .allowance()
        .budget()
        .reachedBy(used(facts))
        .map(Budgets::reached)
        .or(
            () ->
                facts.turns().stream()
                    .filter(turn -> turn.result().budgetExhausted())
                    .filter(turn -> turn.iteration() >= facts.cycle().firstIteration())
                    .map(turn -> turn.member() + ": " + turnReason(facts, turn))
                    .findFirst());
  }

  private static String turnReason(RunFacts facts, MemberTurn turn) {
    return turn.result()
        .usage()
        .flatMap(facts.allowance().turnBudget()::reachedBy)
        .map(limit -> "the turn reached its budget of " + limit)
        .orElse(turn.result().reason());
  }

  /**
   * Why a run with no limit on iterations must stop at its team's limit after all: the only budget
   * that bounds it counts tokens, and the latest iteration reported none.
   */
  static Optional<String> iterationLimitWithoutUsage(RunFacts facts) {
    RunSpec spec = facts.spec();
    int iteration = facts.cycle().iteration();
    if (facts
                .cycle()
                .followUp()
                .map(RunEvent.FollowUpRequested::maxIterations)
                .orElse(spec.maxIterations())
            != RunSpec.NO_LIMIT
        || facts.allowance().budget().time().isPresent()
        || iteration - facts.cycle().firstIteration() + 1 < spec.team().maxIterations()
        || used(facts.turns().stream().filter(turn -> turn.iteration() == iteration).toList())
                .tokens()
            > 0) {
      return Optional.empty();
    }
    return Optional.of(
        "no token usage is reported, so the token budget cannot be enforced and the team's limit of "
            + spec.team().maxIterations()
            + " iterations applies");
  }

  private static String reached(String limit) {
    return "the run reached its budget of " + limit;
  }

  private static Usage used(RunFacts facts) {
    return facts.allowance().used();
  }

  private static Usage used(List<MemberTurn> turns) {
    return turns.stream()
        .flatMap(turn -> turn.result().usage().stream())
        .reduce(Usage.of(0, 0), Usage::plus);
  }
}
