package dev.muster.core.turn.domain;

import dev.muster.core.machine.internal.Added;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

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

  static TurnResult changed(TurnResult original, Consumer<Copy> change) {
    Copy copy = new Copy(original);
    change.accept(copy);
    return new TurnResultValue(
        original.turn(),
        original.outcome(),
        original.reason(),
        copy.text,
        copy.usage,
        copy.toolCalls,
        copy.denials,
        copy.notices,
        copy.budgetExhausted,
        copy.cause,
        copy.takenBack);
  }

  /** The components that can be changed. */
  static final class Copy {
    String text;
    Optional<Usage> usage;
    int toolCalls;
    List<Denial> denials;
    List<String> notices;
    boolean budgetExhausted;
    Optional<FailureCause> cause;
    Optional<TakenBack> takenBack;

    private Copy(TurnResult original) {
      text = original.text();
      usage = original.usage();
      toolCalls = original.toolCalls();
      denials = original.denials();
      notices = original.notices();
      budgetExhausted = original.budgetExhausted();
      cause = original.cause();
      takenBack = original.takenBack();
    }
  }
}
