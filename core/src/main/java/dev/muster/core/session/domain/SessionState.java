package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentCommand;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.PlanEntry;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import java.util.List;
import java.util.Optional;

/** A session at one moment. Immutable, and equal by value. */
public sealed interface SessionState permits SessionStateValue {
  /** The state before any event. */
  static SessionState initial() {
    return new SessionStateValue(SessionFacts.NONE, SessionActivity.NONE);
  }

  /**
   * The state after one more stored event. To drive a folded state, start with {@link
   * SessionInput.Restart}.
   */
  SessionState apply(SessionEvent event);

  Phase phase();

  /** When and how the session was created; empty before its first event. */
  Optional<SessionEvent.SessionOpened> opened();

  /** The process that its agent started last, which may since have ended. */
  Optional<ProcessId> process();

  /** Whether the session was closed for good. */
  boolean isClosed();

  /** The id of the turn that has started and not ended. */
  Optional<String> runningTurn();

  /** The ids of the turns that wait, in order. */
  List<String> queuedTurns();

  /** The running turn's tools that have started and not ended. */
  List<ToolCall> openTools();

  /** The result of the turn that started last, once it has ended. */
  Optional<TurnResult> lastResult();

  /** All that the session has spent; empty if the agent never said. */
  Optional<Usage> usage();

  /** The prompts that wait, in order, as they now read. */
  List<SessionEvent.PromptQueued> queue();

  /** The ids of the queued turns that wait to be released. */
  List<String> heldTurns();

  /** The notices that will go with the next prompt. */
  List<SessionEvent.NoticePosted> notices();

  /**
   * The user's title, or else the agent's, the start of the first prompt, or the session's name.
   */
  String title();

  /** What the agent last offered; none before it was first connected. */
  List<AgentSetting> settings();

  /** The first of the settings that is of this kind. */
  default Optional<AgentSetting> setting(AgentSetting.Kind kind) {
    return settings().stream().filter(setting -> setting.kind() == kind).findFirst();
  }

  List<AgentCommand> commands();

  List<PlanEntry> plan();

  /** How full the model's context is; empty if this agent has not said. */
  Optional<SessionEvent.ContextMeasured> context();

  /** What the user has allowed always. */
  List<PermissionGrant> grants();

  /** What the session is waiting for. More phases may be added. */
  enum Phase {
    /** A prompt. */
    IDLE,
    /** The hooks before a turn. */
    PREPARING,
    /** The agent to open. */
    CONNECTING,
    /** The agent to finish the turn. */
    RUNNING,
    /** The time to try again after a passing failure. */
    BACKING_OFF,
    /** The agent to obey a cancel; the turn has ended. */
    STOPPING,
    /** The agent's session to be ended by force. */
    DISCONNECTING,
    /** A summary of the conversation. */
    COMPACTING,
    /** The hooks after a turn. */
    FINISHING,
    /** Nothing: this driver is done. */
    SHUT_DOWN
  }
}
