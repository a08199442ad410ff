package dev.muster.core.session.spi;

import dev.muster.core.agent.domain.AgentQuestion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Puts an agent's questions to a person. */
@FunctionalInterface
public interface QuestionHandler {
  /**
   * Called on the executor for blocking work. A throw, a failed stage and an answer that does not
   * fit all decline the question. When {@link SessionLimits#permission} passes or the turn ends
   * first, the stage's future is cancelled, which is the cue to close a dialog.
   *
   * @param name the session's name, not its id
   * @return the values of each field, by its id; empty to decline
   */
  CompletionStage<Optional<Map<String, List<String>>>> ask(String name, AgentQuestion question);
}
