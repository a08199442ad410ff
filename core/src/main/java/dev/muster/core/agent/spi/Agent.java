package dev.muster.core.agent.spi;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.process.internal.Orphans;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * A model or coding agent that can hold conversations. One agent serves any number of sessions at
 * once. The test kit's {@code AgentContract} checks an implementation.
 */
public interface Agent {
  /**
   * An agent from a blocking function, which gets the instructions, the conversation so far and the
   * new prompt as one text. It runs on the session's executor and is interrupted on cancel. It
   * reports nothing until it returns, so the idle limit bounds a whole call.
   */
  static Agent of(Function<String, String> model) {
    requireNonNull(model, "model");
    return context -> new FunctionSession(model, context);
  }

  /**
   * Begins to open a session, and returns without blocking. If {@link AgentContext#resumeId} is
   * given the agent tries to resume that session; if it cannot, for any reason, it opens a new one
   * and gives it {@link AgentContext#history}.
   */
  AgentSession open(AgentContext context);

  /**
   * Checks, quickly and creating nothing, that sessions could be opened. May block.
   *
   * @throws MusterException naming what is missing, such as the agent's program
   */
  default void check() {}

  /**
   * Finds out whether a session would open, where that depends on more than {@link #check} can see,
   * and leaves none open. Returns without blocking. By default it tries nothing.
   *
   * @return fails as {@link AgentSession#ready} would
   */
  default CompletionStage<Void> tryOpening(AgentContext context) {
    return CompletableFuture.allOf();
  }

  /**
   * Whether this agent's turns outlive the host, so that {@link AgentSession#reattach} is worth
   * asking. If not, a turn that a host left in flight is marked interrupted at once.
   */
  default boolean outlivesHost() {
    return false;
  }

  /**
   * Ends what is left of a process that an earlier host was told of through {@link
   * AgentContext#processStarted}, before its folder is used again. May block. Not called if the
   * agent {@link #outlivesHost}.
   *
   * @throws MusterException if it cannot be ended; the session then does not open
   */
  default void endOrphan(ProcessId process) {
    Orphans.end(process);
  }
}
