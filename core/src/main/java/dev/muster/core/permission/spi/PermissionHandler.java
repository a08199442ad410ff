package dev.muster.core.permission.spi;

import static java.util.Objects.requireNonNull;

import dev.muster.core.internal.Futures;
import dev.muster.core.permission.domain.PermissionAnswer;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.ToolCall;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;

/**
 * Decides permission requests, usually by asking a person: all of them under {@link
 * PermissionPolicy#ASK}, and under another policy those that it would deny. A team member's handler
 * is asked only under {@code ASK}.
 */
@FunctionalInterface
public interface PermissionHandler {
  /**
   * Called on the executor for blocking work. A throw or a failed stage denies the request. When
   * the time limit passes or the turn ends first, the stage's future is cancelled, which is the cue
   * to close a dialog.
   *
   * @param name the session's name, not its id; in a team, the member's
   * @return whether to allow the call, this once
   */
  CompletionStage<Boolean> ask(String name, ToolCall call);

  /** As {@link #ask}, and the one that a session calls: it can also allow always. */
  default CompletionStage<PermissionAnswer> decide(String name, ToolCall call) {
    CompletableFuture<Boolean> asked = ask(name, call).toCompletableFuture();
    return Futures.map(asked, allow -> allow ? PermissionAnswer.ALLOW_ONCE : PermissionAnswer.DENY);
  }

  /** A handler from a function that is called as {@link #decide} is. */
  static PermissionHandler deciding(
      BiFunction<String, ToolCall, CompletionStage<PermissionAnswer>> decider) {
    requireNonNull(decider, "decider");
    return new PermissionHandler() {
      @Override
      public CompletionStage<Boolean> ask(String name, ToolCall call) {
        return Futures.map(
            decide(name, call).toCompletableFuture(), answer -> answer != PermissionAnswer.DENY);
      }

      @Override
      public CompletionStage<PermissionAnswer> decide(String name, ToolCall call) {
        return decider.apply(name, call);
      }
    };
  }
}
