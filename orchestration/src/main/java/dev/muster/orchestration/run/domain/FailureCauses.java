package dev.muster.orchestration.run.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnResult;
import java.util.Optional;

/** What a failure's cause means for a run. */
final class FailureCauses {
  private FailureCauses() {}

  static Optional<FailureCause.UsageLimit> usageLimit(Optional<FailureCause> cause) {
    return cause
        .filter(FailureCause.UsageLimit.class::isInstance)
        .map(FailureCause.UsageLimit.class::cast);
  }

  /** Why the run must fail over this turn, which no further iteration could mend, if so. */
  static Optional<String> fatal(String member, TurnResult result) {
    FailureCause cause = result.cause().orElse(null);
    if (cause instanceof FailureCause.EditedOutside edited) {
      return Optional.of(
          member
              + " edited your checkout, outside its worktree; look at "
              + Excerpts.line(String.join(", ", edited.paths()), 2000));
    }
    return cause instanceof FailureCause.SignInNeeded || cause instanceof FailureCause.Unsupported
        ? Optional.of(member + ": " + result.reason())
        : Optional.empty();
  }
}
