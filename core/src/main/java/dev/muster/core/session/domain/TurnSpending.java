package dev.muster.core.session.domain;

import dev.muster.core.session.domain.SessionEvent.BudgetExhausted;
import dev.muster.core.session.domain.SessionEvent.RetryScheduled;
import dev.muster.core.session.domain.SessionEvent.UsageReported;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a turn may use and what it has used. */
record TurnSpending(Budget budget, Optional<Usage> usage, boolean exhausted, int retries) {
  static Optional<Usage> add(Optional<Usage> total, Usage more) {
    return Optional.of(total.map(more::plus).orElse(more));
  }

  TurnSpending apply(SessionEvent event) {
    if (event instanceof UsageReported e) {
      return new TurnSpending(budget, add(usage, e.usage()), exhausted, retries);
    }
    if (event instanceof BudgetExhausted) {
      return new TurnSpending(budget, usage, true, retries);
    }
    return event instanceof RetryScheduled
        ? new TurnSpending(budget, usage, exhausted, retries + 1)
        : this;
  }

  /** The limit on tokens or cost that the turn has reached, in words. */
  Optional<String> reached() {
    return usage.flatMap(budget::reachedBy);
  }

  /** The budgets that there is no way to hold the agent to, in words. */
  List<String> unenforceable() {
    List<String> notices = new ArrayList<>();
    if (budget.tokens().isPresent() && usage.filter(used -> used.tokens() > 0).isEmpty()) {
      notices.add("the agent reported no token usage, so the token budget cannot be enforced");
    }
    if (budget.cost().isPresent() && usage.flatMap(Usage::cost).isEmpty()) {
      notices.add("the agent reported no cost, so the cost budget cannot be enforced");
    }
    return notices;
  }
}
