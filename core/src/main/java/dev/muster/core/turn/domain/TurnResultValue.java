package dev.muster.core.turn.domain;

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
    boolean budgetExhausted)
    implements TurnResult {
  TurnResultValue {
    denials = List.copyOf(denials);
    notices = List.copyOf(notices);
  }
}
