package dev.muster.core.agent.domain;

import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.Usage;
import java.util.Optional;

/**
 * Something that an agent reports during a turn. More kinds may be added.
 *
 * <p>{@link Used} and {@link KeepAlive} are not progress: they do not hold the watchdog off.
 */
public sealed interface AgentEvent {
  /** The next piece of the answer. */
  record Text(String text) implements AgentEvent {}

  /** The next piece of the model's reasoning. */
  record Reasoning(String text) implements AgentEvent {}

  /** A tool began. Sent again with the id of an open call, it refines that call. */
  record ToolStarted(ToolCall call) implements AgentEvent {}

  /** A tool finished. */
  record ToolEnded(String callId, boolean succeeded, String output) implements AgentEvent {}

  /**
   * The agent waits to be told whether it may make a call, which it need not have announced.
   *
   * @param requestId unique within the turn
   */
  record PermissionRequested(String requestId, ToolCall call) implements AgentEvent {}

  /** What was spent since the last such event. */
  record Used(Usage usage) implements AgentEvent {}

  /** Work went on that has no event of its own, such as a running command's output. */
  record Progress() implements AgentEvent {}

  /** The connection is up, and no more is known. */
  record KeepAlive() implements AgentEvent {}

  /** The turn is over. */
  record Ended(StopReason reason) implements AgentEvent {}

  /**
   * The turn is over because of an error, which the reason names.
   *
   * @param passing whether the same prompt may well succeed soon, as after a rate limit
   */
  record Failed(String reason, boolean passing, Optional<FailureCause> cause)
      implements AgentEvent {
    /** An error of no known cause. */
    public Failed(String reason, boolean passing) {
      this(reason, passing, Optional.empty());
    }

    /** An error that a host can act on. */
    public Failed(String reason, FailureCause cause) {
      this(reason, false, Optional.of(cause));
    }

    /** An error that trying again would not cure. */
    public Failed(String reason) {
      this(reason, false);
    }
  }
}
