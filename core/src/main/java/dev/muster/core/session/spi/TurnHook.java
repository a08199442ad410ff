package dev.muster.core.session.spi;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Work that a turn waits for, such as saving an editor's buffers or adding to the prompt.
 *
 * <p>A session calls its hooks one at a time, in the order given, on the executor for blocking
 * work. Each call has the time limit {@link SessionLimits#hook}. One that fails or takes too long
 * becomes a notice in the turn's result, and the turn goes on unless the hook is {@link #required}.
 * A call that takes too long is interrupted, and the future that it gave is cancelled.
 */
public interface TurnHook {
  /** Runs before the agent gets the prompt, and gives the prompt to send. */
  default CompletionStage<Prompt> before(Context turn, Prompt prompt) {
    return completedFuture(prompt);
  }

  /**
   * Runs once a started turn has ended, whatever its outcome, and the agent has stopped. If the
   * journal fails first, {@link #abandoned} runs in its place.
   */
  default CompletionStage<Void> after(Context turn, TurnResult result) {
    return CompletableFuture.allOf();
  }

  /**
   * Runs, once the agent has stopped, for a turn whose end the journal could not record. It is the
   * place to let go of what {@link #before} took.
   */
  default CompletionStage<Void> abandoned(Context turn) {
    return CompletableFuture.allOf();
  }

  /**
   * Runs in place of {@link #before} when this host takes up a turn that an earlier one began. The
   * agent is at work already, and a failure is passed over.
   */
  default CompletionStage<Void> reattached(Context turn) {
    return CompletableFuture.allOf();
  }

  /**
   * Runs when a tool call has ended, well or not, such as to refresh an editor. The agent does not
   * wait for it, but {@link #after} does. Once it has failed, it is not called again in that turn.
   *
   * @param call as {@link Context#toolCalls} has it
   */
  default CompletionStage<Void> toolEnded(Context turn, ToolCall call) {
    return CompletableFuture.allOf();
  }

  /** Whether a failure of {@link #before} fails the turn, with the agent never prompted. */
  default boolean required() {
    return false;
  }

  /** The turn that a hook is called for. It may gain methods, so only Muster implements it. */
  interface Context {
    /** The session's id. */
    String session();

    /** The session's name; in a team, the member's. */
    String name();

    /** The turn's id. */
    String turn();

    Path folder();

    /**
     * The tool calls that the agent has reported to this host, without their input, and without
     * those that were denied and did not go ahead. One call of kind {@link ToolKind#OTHER} stands
     * for all after the first 10,000.
     */
    default List<ToolCall> toolCalls() {
      return List.of();
    }

    /**
     * Completes once the turn's agent has stopped, without waiting for any hook's {@link #after},
     * with the context that those get. It never does for a turn that is {@link #abandoned}.
     */
    default CompletionStage<Context> agentStopped() {
      return new CompletableFuture<>();
    }
  }
}
