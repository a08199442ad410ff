package dev.muster.core.session.domain;

import dev.muster.core.turn.domain.Message;
import java.util.List;
import java.util.OptionalLong;

/**
 * A snapshot of part of a session's history.
 *
 * @param messages oldest first
 * @param older where the page before this one is to be asked from; empty if there is none
 */
public record HistoryPage(List<Message> messages, OptionalLong older) {
  /** The most messages in a page. It holds fewer if they are very long. */
  public static final int MAX_MESSAGES = 500;

  public HistoryPage {
    messages = List.copyOf(messages);
  }
}
