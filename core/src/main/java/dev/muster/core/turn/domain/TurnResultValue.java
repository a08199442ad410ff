package dev.muster.core.turn.domain;

import dev.muster.core.machine.internal.Added;
import java.util.List;
import java.util.Optional;

record TurnResultValue(
    String turn,
    TurnOutcome outcome,
    String reason,
    String text,
    Optional<Usage> usage,
    int toolCalls,
    List<Denial> denials,
    List<String> notices,
    boolean budgetExhausted,
    @Added Optional<FailureCause> cause,
    @Added Optional<TakenBack> takenBack)
    implements TurnResult {
  TurnResultValue {
    denials = List.copyOf(denials);
    notices = List.copyOf(notices);
  }
}
