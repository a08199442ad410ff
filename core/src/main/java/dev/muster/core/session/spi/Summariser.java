package dev.muster.core.session.spi;

import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.turn.domain.Message;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Shortens a long conversation, usually with a model. */
@FunctionalInterface
public interface Summariser {
  /**
   * Called on the executor for blocking work, after the turn that takes the conversation past
   * {@link SessionLimits#compactAfter}, with the time limit {@link SessionLimits#summary}. If it
   * fails, the turn's result has a notice and the next turn tries again.
   *
   * @param messages the previous summary, if any, and what came after it, oldest first
   * @return the text that stands for them from now on; the first and last 10,000 characters are
   *     kept
   */
  CompletionStage<String> summarise(List<Message> messages);
}
