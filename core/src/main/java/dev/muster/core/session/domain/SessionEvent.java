package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentCommand;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.PlanEntry;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.machine.internal.Added;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A fact about a session. The journal stores these, and listeners get each one once it is durable.
 * More kinds may be added, so a listener should pass over those that it does not know.
 */
public sealed interface SessionEvent {
  /** The session was created. */
  record SessionOpened(
      String session,
      String name,
      Optional<String> team,
      String folder,
      Optional<String> model,
      Instant at)
      implements SessionEvent {}

  /** A prompt waits behind the running turn. */
  record PromptQueued(String turn, Prompt prompt, Budget budget) implements SessionEvent {}

  /**
   * A queued prompt was changed. One that is withdrawn gets a {@link TurnEnded} and never starts.
   */
  record PromptChanged(String turn, Prompt prompt) implements SessionEvent {}

  /** A queued prompt was moved to this place in the queue, counted from 0. */
  record PromptMoved(String turn, int index) implements SessionEvent {}

  /** These queued prompts do not start until they are released. Later ones go past them. */
  record QueueHeld(List<String> turns) implements SessionEvent {
    public QueueHeld {
      turns = List.copyOf(turns);
    }
  }

  /** These prompts are no longer held. */
  record QueueReleased(List<String> turns) implements SessionEvent {
    public QueueReleased {
      turns = List.copyOf(turns);
    }
  }

  /** A turn began. */
  record TurnStarted(String turn, Prompt prompt, Budget budget) implements SessionEvent {}

  /**
   * A hook or a notice changed what the agent is sent. The history keeps the prompt as it was
   * given.
   */
  record PromptAmended(String turn, Prompt prompt) implements SessionEvent {}

  /** The agent opened a session of its own, or resumed one. */
  record AgentConnected(String agentSession, boolean resumed) implements SessionEvent {}

  /** The agent started a process, which a later host must end if this one is killed. */
  record ProcessStarted(ProcessId process) implements SessionEvent {}

  /** The agent's session was ended by force, and will not be resumed. */
  record AgentDropped(String reason) implements SessionEvent {}

  /** More of the answer. Pieces are batched for up to 100 ms. */
  record TextStreamed(String turn, String text) implements SessionEvent {}

  /** More reasoning, batched as text is. */
  record ReasoningStreamed(String turn, String text) implements SessionEvent {}

  /** A tool began. It is open until it ends or the turn does. */
  record ToolStarted(String turn, ToolCall call) implements SessionEvent {}

  /** More is known about an open call. */
  record ToolUpdated(String turn, ToolCall call) implements SessionEvent {}

  /** More of what an open call prints, batched as text is. {@link ToolEnded} replaces it all. */
  record ToolOutputStreamed(String turn, String callId, String text) implements SessionEvent {}

  /** An open tool finished. */
  record ToolEnded(String turn, String callId, boolean succeeded, String output)
      implements SessionEvent {}

  /** The agent asked whether it may make a call. */
  record PermissionRequested(String turn, String requestId, ToolCall call)
      implements SessionEvent {}

  /** A request was allowed. */
  record PermissionAllowed(String turn, String requestId) implements SessionEvent {}

  /** A request was denied. */
  record PermissionDenied(String turn, String requestId, TurnResult.Denial denial)
      implements SessionEvent {}

  /** From now on, requests that this covers are allowed without asking. */
  record PermissionGranted(PermissionGrant grant) implements SessionEvent {}

  /** A grant was taken back. */
  record PermissionRevoked(PermissionGrant grant) implements SessionEvent {}

  /** The agent asked its user. The question is open until it is answered or the turn ends. */
  record QuestionAsked(String turn, String requestId, AgentQuestion question)
      implements SessionEvent {}

  /** A question was answered; or, with no answer, declined. */
  record QuestionAnswered(String turn, String requestId, Optional<Map<String, List<String>>> answer)
      implements SessionEvent {}

  /** The agent's whole plan. A rewind empties it. */
  record PlanChanged(List<PlanEntry> entries) implements SessionEvent {
    public PlanChanged {
      entries = List.copyOf(entries);
    }
  }

  /** All of the agent's commands. */
  record CommandsChanged(List<AgentCommand> commands) implements SessionEvent {
    public CommandsChanged {
      commands = List.copyOf(commands);
    }
  }

  /** All of the agent's settings, with the values in force. */
  record SettingsChanged(List<AgentSetting> settings) implements SessionEvent {
    public SettingsChanged {
      settings = List.copyOf(settings);
    }
  }

  /**
   * The value that this agent and any later one is to have. {@link SettingsChanged} confirms it.
   */
  record SettingChosen(String settingId, String value) implements SessionEvent {}

  /** How many tokens the model's context holds, and how many it can. */
  record ContextMeasured(long used, long size) implements SessionEvent {}

  /** The session got a title. One by the user holds against any later one by the agent. */
  record TitleChanged(String title, boolean byUser) implements SessionEvent {}

  /**
   * Words from Muster or the host, to show to the user. They wait to go to the agent with the next
   * prompt, in place of any that wait under the same key.
   */
  record NoticePosted(String key, String text) implements SessionEvent {}

  /** A posted notice no longer holds, and the agent is not told. */
  record NoticeWithdrawn(String key) implements SessionEvent {}

  /**
   * The agent was told a notice, with the turn's prompt or in the middle of the turn.
   *
   * @param key that of its {@link NoticePosted}; empty if it was for the running turn alone
   */
  record NoticeTold(String turn, String key, String text) implements SessionEvent {}

  /** The agent spent this much more. It may follow the turn's end, while the agent stops. */
  record UsageReported(String turn, Usage usage) implements SessionEvent {}

  /**
   * Something that a user should know, and that does not end the turn. The agent is not told.
   *
   * @param turn empty if none was running
   */
  record Noticed(String turn, String notice) implements SessionEvent {}

  /** The turn may not edit, and what it changed was put back. It follows the turn's end. */
  record ChangesTakenBack(String turn, TurnResult.TakenBack files) implements SessionEvent {}

  /** The turn failed for a passing reason, and starts its answer again after the delay. */
  record RetryScheduled(String turn, Duration delay, String reason) implements SessionEvent {}

  /** The turn reached its budget. */
  record BudgetExhausted(String turn) implements SessionEvent {}

  /** From now on the agent is given this in place of all up to the end of this turn. */
  record Compacted(String turn, String summary) implements SessionEvent {}

  /** A turn ended. Each does so once, even one that never left the queue. */
  record TurnEnded(
      String turn, TurnOutcome outcome, String reason, @Added Optional<FailureCause> cause)
      implements SessionEvent {
    /** For no known cause. */
    public TurnEnded(String turn, TurnOutcome outcome, String reason) {
      this(turn, outcome, reason, Optional.empty());
    }
  }

  /**
   * The conversation is again what it was at an earlier place in the stream.
   *
   * @param mark the last turn that is kept; empty for none
   * @param position that of the last event that is kept
   * @param size the characters since the last summary that is kept
   */
  record Rewound(String id, String mark, long position, long size) implements SessionEvent {}

  /** A message of the session that this one was forked from. */
  record Inherited(Message message) implements SessionEvent {}

  /** The session was closed for good. */
  record SessionClosed() implements SessionEvent {}

  /** Never stored: this listener fell so far behind that it was spared this many events. */
  record Missed(long count) implements SessionEvent {}
}
