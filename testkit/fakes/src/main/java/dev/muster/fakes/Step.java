package dev.muster.fakes;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.ToolCall;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;

/** One instruction of a {@link Script}. */
sealed interface Step {
  /** Whether no step after this one could be reached. */
  default boolean isEnding() {
    return false;
  }

  record Emit(AgentEvent event) implements Step {
    @Override
    public boolean isEnding() {
      return event instanceof AgentEvent.Ended || event instanceof AgentEvent.Failed;
    }
  }

  record Pause(Duration duration) implements Step {}

  record Ask(ToolCall call, Script ifAllowed, Script ifDenied) implements Step {}

  record Write(String path, String content) implements Step {}

  /** Blocking work in the session's folder, which says what to play next. */
  record Block(Function<Path, Script> work) implements Step {}

  record Forever(Duration every, Script body) implements Ending {}

  record Die(String reason) implements Ending {}

  record Hang() implements Ending {}

  sealed interface Ending extends Step {
    @Override
    default boolean isEnding() {
      return true;
    }
  }
}
