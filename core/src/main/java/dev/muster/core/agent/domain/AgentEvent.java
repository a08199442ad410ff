package dev.muster.core.agent.domain;

import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.Usage;
import java.util.List;
import java.util.Optional;

/**
 * Something that an agent reports. More kinds may be added.
 *
 * <p>{@link Used}, {@link KeepAlive} and any {@link Status} are not progress: they do not hold the
 * watchdog off.
 */
public sealed interface AgentEvent {
  /** The next piece of the answer. */
  record Text(String text) implements AgentEvent {}

  /** The next piece of the model's reasoning. */
  record Reasoning(String text) implements AgentEvent {}

  /** A tool began. Sent again with the id of an open call, it refines that call. */
  record ToolStarted(ToolCall call) implements AgentEvent {}

  /** The next piece of what an open call prints. {@link ToolEnded} still has all of it. */
  record ToolOutput(String callId, String text) implements AgentEvent {}

  /** A tool finished. */
  record ToolEnded(String callId, boolean succeeded, String output) implements AgentEvent {}

  /**
   * The agent waits to be told whether it may make a call, which it need not have announced.
   *
   * @param requestId unique within the turn
   */
  record PermissionRequested(String requestId, ToolCall call) implements AgentEvent {}

  /**
   * The agent waits for its user's answer.
   *
   * @param requestId unique within the turn
   */
  record QuestionAsked(String requestId, AgentQuestion question) implements AgentEvent {}

  /** The agent no longer waits for the answer to a question or a permission request. */
  record RequestWithdrawn(String requestId) implements AgentEvent {}

  /**
   * How things stand with the agent. Each replaces the last of its kind. It may come among a turn's
   * events, or at any time through {@code AgentContext.report}.
   */
  sealed interface Status extends AgentEvent {}

  /** The whole of its plan. */
  record Plan(List<PlanEntry> entries) implements Status {
    public Plan {
      entries = List.copyOf(entries);
    }
  }

  /** All of its commands. */
  record Commands(List<AgentCommand> commands) implements Status {
    public Commands {
      commands = List.copyOf(commands);
    }
  }

  /** All of its settings, with the values in force. */
  record Settings(List<AgentSetting> settings) implements Status {
    public Settings {
      settings = List.copyOf(settings);
    }
  }

  /** How many tokens the model's context holds, and how many it can. */
  record ContextUse(long used, long size) implements Status {}

  /** Its name for the conversation. */
  record Title(String title) implements Status {}

  /** What was spent since the last such event. */
  record Used(Usage usage) implements AgentEvent {}

  /** Work went on that has no event of its own, such as that of a subagent. */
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
