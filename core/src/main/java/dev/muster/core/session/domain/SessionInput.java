package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a driver tells the {@link SessionMachine}. More kinds may be added. */
public sealed interface SessionInput {
  /**
   * Create the session; the first input of a new one.
   *
   * @param history what it inherits, if it is a fork
   */
  record Create(
      String session,
      String name,
      Optional<String> team,
      String folder,
      Optional<String> model,
      List<Message> history)
      implements SessionInput {
    public Create {
      history = List.copyOf(history);
    }

    /** A session with no history. */
    public Create(
        String session, String name, Optional<String> team, String folder, Optional<String> model) {
      this(session, name, team, folder, model, List.of());
    }
  }

  /**
   * The state was folded from the journal by a new driver; its first input.
   *
   * @param reattach whether the agent outlives its host
   */
  record Restart(boolean reattach) implements SessionInput {}

  /** The journal could not be written: end every turn with this cause. */
  record StoreFailed(String cause) implements SessionInput {}

  /** Run a turn. With the id of the latest or a queued turn, only deliver that one's result. */
  record Submit(String turn, Prompt prompt, Budget budget) implements SessionInput {}

  /**
   * Take the conversation back, if the session is idle.
   *
   * @param latestTurn the turn that had started last when the event was worked out
   */
  record Rewind(SessionEvent.Rewound event, Optional<String> latestTurn) implements SessionInput {}

  /**
   * Do what would lead to this event, or say why not, in a {@link SessionEffect.Answer}.
   *
   * @param wanted a {@code QueueHeld} to stop, or a {@code QueueReleased}, whose turns the machine
   *     names; a {@code TurnEnded} to withdraw a prompt; a {@code NoticeTold} for whichever turn is
   *     running; or a {@code PromptChanged}, {@code PromptMoved}, {@code SettingChosen}, {@code
   *     TitleChanged}, {@code PermissionRevoked}, {@code NoticePosted} or {@code NoticeWithdrawn}
   */
  record Request(String id, SessionEvent wanted) implements SessionInput {}

  /**
   * Open the agent, with no prompt for it.
   *
   * @param signIn the method to sign in by first
   */
  record Open(String id, Optional<String> signIn) implements SessionInput {}

  /**
   * Answers {@link SessionEffect.OpenAgent}.
   *
   * @param opened empty if the agent's session was open already
   */
  record Opened(String id, Optional<AgentOpened> opened) implements SessionInput {}

  /** Answers {@link SessionEffect.Configure}. */
  record Configured(String id, String settingId, Optional<String> failure)
      implements SessionInput {}

  /** The agent said how things stand, whether or not a turn is running. */
  record AgentReported(AgentEvent.Status status) implements SessionInput {}

  /** The agent started a process. */
  record Spawned(ProcessId process) implements SessionInput {}

  /** Stop the running turn. */
  record Abort(String reason) implements SessionInput {}

  /**
   * End every turn and let go of the agent.
   *
   * @param forGood whether the session is over, or only this driver is
   */
  record Close(boolean forGood) implements SessionInput {}

  /** An input about one turn. It changes nothing unless the machine is waiting for it. */
  sealed interface OfTurn extends SessionInput {
    String turn();
  }

  /**
   * Answers {@link SessionEffect.RunBeforeHooks}.
   *
   * @param failure why the turn must not go on, if so
   */
  record Prepared(String turn, Prompt prompt, List<String> notices, Optional<String> failure)
      implements OfTurn {}

  /** Answers {@link SessionEffect.Connect}: the agent's session was open already. */
  record AgentReady(String turn, boolean steers) implements OfTurn {
    /** For an agent that takes no message in mid-turn. */
    public AgentReady(String turn) {
      this(turn, false);
    }
  }

  /**
   * Answers {@link SessionEffect.Connect}: a session was opened.
   *
   * @param steers whether it takes messages in mid-turn
   * @param notices of the settings that it would not take
   */
  record AgentOpened(
      String turn, String agentSession, boolean resumed, boolean steers, List<String> notices)
      implements OfTurn {
    /** For an agent that takes no message in mid-turn, and took every setting. */
    public AgentOpened(String turn, String agentSession, boolean resumed) {
      this(turn, agentSession, resumed, false, List.of());
    }
  }

  /** The agent could not be opened, threw, or must be ended at once. */
  record AgentBroke(String turn, String reason, Optional<FailureCause> cause) implements OfTurn {
    /** For no known cause. */
    public AgentBroke(String turn, String reason) {
      this(turn, reason, Optional.empty());
    }
  }

  /** Answers {@link SessionEffect.Reattach} when the agent does not have the turn. */
  record TurnLost(String turn) implements OfTurn {}

  /** The agent reported something. */
  record AgentSaid(String turn, AgentEvent event) implements OfTurn {}

  /** Answers {@link SessionEffect.LocatePaths}. */
  record PathsLocated(String turn, String requestId, List<String> outside) implements OfTurn {}

  /**
   * Answers {@link SessionEffect.AskHost}.
   *
   * @param denial why not; empty to allow
   * @param always whether to allow the like of it from now on
   */
  record HostAnswered(String turn, String requestId, Optional<String> denial, boolean always)
      implements OfTurn {
    /** For this once. */
    public HostAnswered(String turn, String requestId, Optional<String> denial) {
      this(turn, requestId, denial, false);
    }
  }

  /** Answers {@link SessionEffect.AskUser}; with no answer, to decline. */
  record UserReplied(String turn, String requestId, Optional<Map<String, List<String>>> answer)
      implements OfTurn {}

  /** Answers {@link SessionEffect.Steer}. */
  record Steered(String turn, boolean taken) implements OfTurn {}

  /**
   * A timer is due. The machine hands these out in {@link SessionEffect.SetTimer}.
   *
   * @param key tells timers of one kind apart
   */
  record TimerFired(String turn, Alarm alarm, String key) implements OfTurn {}

  /** Answers {@link SessionEffect.Disconnect}. */
  record Disconnected(String turn) implements OfTurn {}

  /** Answers {@link SessionEffect.Summarise}. */
  record Summarised(String turn, String summary) implements OfTurn {}

  /** Answers {@link SessionEffect.Summarise} when there is no summary. */
  record SummaryFailed(String turn, String reason) implements OfTurn {}

  /** Answers {@link SessionEffect.RunAfterHooks}. */
  record Finished(String turn, List<String> notices, Optional<TurnResult.TakenBack> takenBack)
      implements OfTurn {
    /** With nothing taken back. */
    public Finished(String turn, List<String> notices) {
      this(turn, notices, Optional.empty());
    }
  }

  /** What a timer is for. More kinds may be added. */
  enum Alarm {
    OPEN,
    WATCHDOG,
    FLUSH,
    PERMISSION,
    QUESTION,
    GRACE,
    RETRY
  }
}
