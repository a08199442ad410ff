package dev.muster.core.permission.spi;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.ToolCall;
import java.util.concurrent.CompletionStage;

/**
 * Decides the requests of a session under {@link PermissionPolicy#ASK}, usually by asking a person.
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
}
