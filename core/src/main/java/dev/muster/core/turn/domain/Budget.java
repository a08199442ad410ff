package dev.muster.core.turn.domain;

import dev.muster.core.machine.internal.Preconditions;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/**
 * The most that a turn or a run may spend. Immutable, and equal by value.
 *
 * <p>Tokens and cost are counted when the agent reports them, which may be only at the end of a
 * turn, so spending can go past the budget by what one report holds.
 */
public sealed interface Budget permits BudgetValue {
  /** No limit on anything. */
  static Budget none() {
    return new BudgetValue(Optional.empty(), Optional.empty(), Optional.empty());
  }

  /** Working time. Time asleep, paused or with no host does not count. */
  Optional<Duration> time();

  /** Tokens read and written. */
  Optional<Long> tokens();

  /** US dollars. */
  Optional<BigDecimal> cost();

  default Budget withTime(Duration limit) {
    return new BudgetValue(
        Optional.of(Preconditions.timeLimit("the time budget", limit)), tokens(), cost());
  }

  default Budget withTokens(long limit) {
    if (limit < 1) {
      throw new IllegalArgumentException(
          "the token budget is " + limit + "; it must be at least 1");
    }
    return new BudgetValue(time(), Optional.of(limit), cost());
  }

  default Budget withCost(BigDecimal dollars) {
    if (dollars.compareTo(new BigDecimal("1e-9")) < 0
        || dollars.compareTo(new BigDecimal("1e9")) > 0) {
      throw new IllegalArgumentException(
          "the cost budget is " + dollars + "; it must be above 0 and at most a billion");
    }
    return new BudgetValue(
        time(),
        tokens(),
        Optional.of(new BigDecimal(dollars.stripTrailingZeros().toPlainString())));
  }

  /** The lower of the two limits on each thing. */
  default Budget and(Budget other) {
    return new BudgetValue(
        BudgetValue.least(time(), other.time()),
        BudgetValue.least(tokens(), other.tokens()),
        BudgetValue.least(cost(), other.cost()));
  }

  /** The tokens and cost that are left after this usage, with no limit on time. */
  default Budget leftAfter(Usage used) {
    BigDecimal spent = used.cost().orElse(BigDecimal.ZERO);
    return new BudgetValue(
        Optional.empty(),
        tokens().map(limit -> Math.max(0, limit - used.tokens())),
        cost().map(limit -> limit.subtract(spent).max(BigDecimal.ZERO)));
  }

  /** The limit that this usage has reached, in words such as "1000 tokens"; empty if none. */
  default Optional<String> reachedBy(Usage used) {
    return tokens()
        .filter(limit -> used.tokens() >= limit)
        .map(limit -> limit + " tokens")
        .or(
            () ->
                cost()
                    .filter(
                        limit ->
                            used.cost().filter(spent -> spent.compareTo(limit) >= 0).isPresent())
                    .map(limit -> "$" + limit.stripTrailingZeros().toPlainString()));
  }
}
