package dev.muster.core.turn.domain;

import java.util.Optional;

/** One entry of a session's history. Immutable, and equal by value. */
public sealed interface Message permits MessageValue {
  /** A message with no outcome. */
  static Message of(String turn, Role role, String text) {
    return new MessageValue(turn, role, text, Optional.empty());
  }

  /** The id of the turn that it belongs to. */
  String turn();

  Role role();

  String text();

  /** On the last message of a turn that did not complete, how that turn ended. */
  Optional<TurnOutcome> outcome();

  default Message withOutcome(TurnOutcome outcome) {
    return new MessageValue(turn(), role(), text(), Optional.of(outcome));
  }

  /** Who or what a message comes from. More roles may be added. */
  enum Role {
    USER,
    AGENT,
    REASONING,
    /** A tool call. */
    TOOL,
    /** What a tool gave back, or why it was not allowed to run. */
    TOOL_RESULT,
    /** Stands for all that came before it, which is still there to read. */
    SUMMARY,
    /** What Muster told the agent. The user did not write it. */
    NOTICE
  }
}
