package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the {@link SessionMachine} asks its driver to do. More kinds may be added. */
public sealed interface SessionEffect {
  /** Run the hooks, within their time limit, and answer {@link SessionInput.Prepared}. */
  record RunBeforeHooks(String turn, Prompt prompt) implements SessionEffect {}

  /**
   * Make sure that there is a live agent session, and answer with how that went.
   *
   * @param settings to give a new one, in order
   */
  record Connect(String turn, Optional<String> resumeId, List<SessionEvent.SettingChosen> settings)
      implements SessionEffect {}

  /**
   * As {@link Connect}, for a {@link SessionInput.Open}, and within a bounded time. Answer {@link
   * SessionInput.Opened}, or else tell whoever asked why not.
   *
   * @param connect its turn is the one that is running, or empty
   */
  record OpenAgent(SessionInput.Open request, Connect connect) implements SessionEffect {}

  /**
   * Change a setting, within a bounded time, and answer {@link SessionInput.Configured}.
   *
   * @param id that of the request; empty if the machine itself wants it
   */
  record Configure(String id, String settingId, String value) implements SessionEffect {}

  /** Give the agent the prompt, and pass on what it reports. */
  record SendPrompt(String turn, Prompt prompt) implements SessionEffect {}

  /** Prompt the agent again in a turn that it was cancelled in, as the same attempt. */
  record ContinueTurn(String turn, Prompt prompt) implements SessionEffect {}

  /** Give the running turn a message, and answer {@link SessionInput.Steered}. */
  record Steer(String turn, Prompt message) implements SessionEffect {}

  /** Follow a turn that an earlier driver began, or answer {@link SessionInput.TurnLost}. */
  record Reattach(String turn) implements SessionEffect {}

  /** Find out which paths lead out of the workspace. */
  record LocatePaths(String turn, String requestId, List<String> paths) implements SessionEffect {}

  /**
   * Put a permission request to the host, unless it has that one already.
   *
   * @param grantable whether a grant could cover this call; if not, answer "always" as "once"
   */
  record AskHost(String turn, String requestId, ToolCall call, boolean grantable)
      implements SessionEffect {}

  /**
   * Give the agent the answer to its request.
   *
   * @param byUser whether it is a person's answer, and not the policy's
   */
  record AnswerAgent(String turn, String requestId, Optional<String> denial, boolean byUser)
      implements SessionEffect {}

  /** Put a question to the user, and answer {@link SessionInput.UserReplied}. */
  record AskUser(String turn, String requestId, AgentQuestion question) implements SessionEffect {}

  /** Give the agent the answer to its question. */
  record Reply(String turn, String requestId, Optional<Map<String, List<String>>> answer)
      implements SessionEffect {}

  /** Feed this input back after the delay. It may be dropped once its turn is delivered. */
  record SetTimer(Duration delay, SessionInput.TimerFired input) implements SessionEffect {}

  /** Take none of this turn's changes back, since the user has switched the policy off. */
  record KeepChanges(String turn) implements SessionEffect {}

  /** Ask the agent to stop. */
  record CancelAgent(String turn) implements SessionEffect {}

  /**
   * End the agent's session, within a bounded time, and answer {@link SessionInput.Disconnected}.
   */
  record Disconnect(String turn) implements SessionEffect {}

  /** Run the hooks, within their time limit, and answer {@link SessionInput.Finished}. */
  record RunAfterHooks(TurnResult result) implements SessionEffect {}

  /** Have the conversation summarised, within its time limit, and answer with how that went. */
  record Summarise(String turn) implements SessionEffect {}

  /** Hand the result to whoever sent the prompt. The agent has stopped and the hooks have run. */
  record Deliver(TurnResult result) implements SessionEffect {}

  /**
   * Tell whoever made a request, or asked for a rewind, how it went.
   *
   * @param refusal why not; empty if it was done
   */
  record Answer(String id, Optional<SessionRefusal> refusal) implements SessionEffect {}

  /** End the agent's session and stop driving. The last effect. */
  record Shutdown() implements SessionEffect {}
}
