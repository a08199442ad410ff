package dev.muster.core.turn.domain;

import java.util.List;
import java.util.Optional;

/** How a turn ended, and all that it said. Immutable, and equal by value. */
public sealed interface TurnResult permits TurnResultValue {
  /** A result with no usage, tool call, denial or notice. */
  static TurnResult of(String turn, TurnOutcome outcome, String reason, String text) {
    return new TurnResultValue(
        turn,
        outcome,
        reason,
        text,
        Optional.empty(),
        0,
        List.of(),
        List.of(),
        false,
        Optional.empty(),
        Optional.empty());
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

  /** Why it failed, if that is something that a host can act on. */
  Optional<FailureCause> cause();

  /** What the turn changed although it may not edit. A notice says the same in words. */
  Optional<TakenBack> takenBack();

  default TurnResult withText(String text) {
    return TurnResultValue.changed(this, copy -> copy.text = text);
  }

  default TurnResult withUsage(Usage usage) {
    return TurnResultValue.changed(this, copy -> copy.usage = Optional.of(usage));
  }

  default TurnResult withTools(int toolCalls, List<Denial> denials) {
    return TurnResultValue.changed(
        this,
        copy -> {
          copy.toolCalls = toolCalls;
          copy.denials = denials;
        });
  }

  default TurnResult withNotices(List<String> notices) {
    return TurnResultValue.changed(this, copy -> copy.notices = notices);
  }

  default TurnResult withBudgetExhausted(boolean exhausted) {
    return TurnResultValue.changed(this, copy -> copy.budgetExhausted = exhausted);
  }

  default TurnResult withCause(FailureCause cause) {
    return TurnResultValue.changed(this, copy -> copy.cause = Optional.of(cause));
  }

  default TurnResult withTakenBack(TakenBack takenBack) {
    return TurnResultValue.changed(this, copy -> copy.takenBack = Optional.of(takenBack));
  }

  /** A call that was not allowed, and why. */
  record Denial(ToolCall call, String reason) {}

  /**
   * Files that were put back as they were before the turn.
   *
   * @param paths from the top of the work tree, or else from the folder, with forward slashes
   * @param keptIn the folder that holds them as the agent left them
   */
  record TakenBack(List<String> paths, String keptIn) {
    public TakenBack {
      paths = List.copyOf(paths);
    }
  }
}
