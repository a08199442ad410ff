package dev.muster.core.turn.domain;

import java.util.List;
import java.util.Optional;

/** How a turn ended, and all that it said. Immutable, and equal by value. */
public sealed interface TurnResult permits TurnResultValue {
  /** A result with no usage, tool call, denial or notice. */
  static TurnResult of(String turn, TurnOutcome outcome, String reason, String text) {
    return new TurnResultValue(
        turn, outcome, reason, text, Optional.empty(), 0, List.of(), List.of(), false);
  }

  /** The turn's id. */
  String turn();

  TurnOutcome outcome();

  /** Why it did not complete, for a person to read; empty if it did. */
  String reason();

  /**
   * All of the answer, even a partial one. Where a tool call came between two sentences, a line
   * break parts them.
   */
  String text();

  /** Empty if the agent reported none. */
  Optional<Usage> usage();

  /** How many tool calls the agent began. */
  int toolCalls();

  /** The permission requests that were denied, in order. */
  List<Denial> denials();

  /** What else a user should know, such as that a hook failed. */
  List<String> notices();

  /** Whether it reached its {@link Budget}. It was then truncated, unless it was ending anyway. */
  boolean budgetExhausted();

  default TurnResult withUsage(Usage usage) {
    return new TurnResultValue(
        turn(),
        outcome(),
        reason(),
        text(),
        Optional.of(usage),
        toolCalls(),
        denials(),
        notices(),
        budgetExhausted());
  }

  default TurnResult withTools(int toolCalls, List<Denial> denials) {
    return new TurnResultValue(
        turn(),
        outcome(),
        reason(),
        text(),
        usage(),
        toolCalls,
        denials,
        notices(),
        budgetExhausted());
  }

  default TurnResult withNotices(List<String> notices) {
    return new TurnResultValue(
        turn(),
        outcome(),
        reason(),
        text(),
        usage(),
        toolCalls(),
        denials(),
        notices,
        budgetExhausted());
  }

  default TurnResult withBudgetExhausted(boolean exhausted) {
    return new TurnResultValue(
        turn(), outcome(), reason(), text(), usage(), toolCalls(), denials(), notices(), exhausted);
  }

  /** A call that was not allowed, and why. */
  record Denial(ToolCall call, String reason) {}
}
