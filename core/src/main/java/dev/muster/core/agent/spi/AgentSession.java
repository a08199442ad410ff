package dev.muster.core.agent.spi;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.Prompt;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * One conversation with an agent.
 *
 * <p>The engine calls these methods on its scheduler, so none may block. It sends no prompt before
 * {@link #ready} completes, or before the previous turn's last event.
 */
public interface AgentSession {
  /**
   * Completes once prompts can be sent, or fails with an exception whose message names the cause.
   * Closing the session first also settles it. Even a session that failed to open is closed.
   */
  CompletionStage<Ready> ready();

  /**
   * Starts a turn. The same turn may be started again after a passing failure, or to go on after a
   * cancel.
   *
   * <p>An agent that has commands gets a {@link Prompt#command} with no {@link Preamble} before it,
   * and the preamble with the next prompt that is none.
   *
   * @param events takes the turn's events in order, one call at a time, on any thread, and never
   *     blocks. The last is exactly one {@link AgentEvent.Ended} or {@link AgentEvent.Failed}.
   */
  void prompt(String turn, Prompt prompt, Consumer<AgentEvent> events);

  /**
   * Answers a permission request. An answer to one that is no longer open is ignored.
   *
   * @param denial why the call may not be made, in words that a model can be told; empty to allow
   */
  default void answer(String turn, String requestId, Optional<String> denial) {}

  /**
   * Answers a question. An answer to one that is no longer open is ignored.
   *
   * @param answer fits the question; empty if the user declined, or nobody answered in time
   */
  default void reply(String turn, String requestId, Optional<Map<String, List<String>>> answer) {}

  /**
   * Changes a setting, in a turn or between two.
   *
   * @return completes once the new {@link AgentEvent.Settings} have been reported; fails, with a
   *     message that names the cause, if the agent lacks the setting or value, or will not change
   *     it
   */
  default CompletionStage<Void> configure(String settingId, String value) {
    return CompletableFuture.failedFuture(new MusterException("the agent has no settings"));
  }

  /**
   * Whether the agent has a way of its own to take a message in the middle of a turn. One that has
   * none is cancelled between two tool calls, and prompted again.
   */
  default boolean canSteer() {
    return false;
  }

  /**
   * Gives the running turn a message. Called only if {@link #canSteer}. It never starts a turn.
   *
   * @return whether the turn took it; a yes comes before the turn's last event
   */
  default CompletionStage<Boolean> steer(String turn, Prompt message) {
    return CompletableFuture.completedFuture(false);
  }

  /**
   * Asks the agent to stop a turn and send its last event. That is {@link StopReason#CANCELLED}
   * unless the agent had finished its answer. The turn's permission requests and questions, open or
   * yet to come, get no answer from the engine: they count as denied. Does nothing if that turn is
   * not running. A session that does not stop within the grace period is closed.
   */
  void cancel(String turn);

  /**
   * For an agent that outlives its host: follows a turn that an earlier host began. Asked only of a
   * session that was resumed. The events go on from where the earlier host's stopped, and repeat an
   * unanswered permission request, or a finished turn's last event.
   *
   * @return whether the turn was found, running or finished; if not, no event follows
   */
  default boolean reattach(String turn, Consumer<AgentEvent> events) {
    return false;
  }

  /**
   * Whether this session could still take a prompt. Once it says no, as when its process has
   * exited, the engine closes it and opens another.
   */
  default boolean isAlive() {
    return true;
  }

  /**
   * Ends the session by force if need be, at any time, even while it opens. A running turn gets its
   * last event. Safe to repeat.
   *
   * @return completes when the session's processes and threads are gone
   */
  CompletionStage<Void> close();

  /**
   * An open session.
   *
   * @param id the agent's name for it, to resume it by
   * @param resumed whether the agent picked up the session that was asked for, with its memory
   */
  record Ready(String id, boolean resumed) {}
}
