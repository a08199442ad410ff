package dev.muster.fakes;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.turn.domain.ToolCall;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One instruction of a {@link Script}. */
sealed interface ScriptStep {
  /** Whether no step after this one could be reached. */
  default boolean isEnding() {
    return false;
  }

  record Emit(AgentEvent event) implements ScriptStep {
    @Override
    public boolean isEnding() {
      return event instanceof AgentEvent.Ended || event instanceof AgentEvent.Failed;
    }
  }

  record Pause(Duration duration) implements ScriptStep {}

  record Ask(ToolCall call, Script ifAllowed, Script ifDenied) implements ScriptStep {}

  record Question(
      AgentQuestion question, Function<Optional<Map<String, List<String>>>, Script> next)
      implements ScriptStep {}

  record Write(String path, String content, List<ToolCall.Diff> diffs) implements ScriptStep {}

  /** Blocking work in the session's folder, which says what to play next. */
  record Block(Function<Path, Script> work) implements ScriptStep {}

  record Forever(Duration every, Script body) implements Ending {}

  record Die(String reason) implements Ending {}

  record Hang() implements Ending {}

  sealed interface Ending extends ScriptStep {
    @Override
    default boolean isEnding() {
      return true;
    }
  }
}
