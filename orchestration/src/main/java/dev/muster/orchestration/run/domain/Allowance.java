package dev.muster.orchestration.run.domain;

import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Usage;
import java.time.Duration;
import java.util.Optional;

/**
 * What a run may spend and has spent, since its start or its latest follow-up.
 *
 * @param timeSpent counted only under a time budget
 */
record Allowance(Budget budget, Budget turnBudget, Duration timeSpent, Usage used) {
  static Allowance of(Budget budget, Budget turnBudget) {
    return new Allowance(budget, turnBudget, Duration.ZERO, Usage.of(0, 0));
  }

  Allowance apply(RunEvent event) {
    if (event instanceof RunEvent.FollowUpRequested e) {
      return of(e.budget(), e.turnBudget());
    }
    if (event instanceof RunEvent.TimeSpent e) {
      return new Allowance(budget, turnBudget, e.total(), used);
    }
    if (event instanceof RunEvent.MemberTurnEnded e) {
      return spending(e.turn().result().usage());
    }
    return event instanceof RunEvent.GateEnded e ? spending(e.result().usage()) : this;
  }

  private Allowance spending(Optional<Usage> more) {
    return new Allowance(budget, turnBudget, timeSpent, more.map(used::plus).orElse(used));
  }
}
