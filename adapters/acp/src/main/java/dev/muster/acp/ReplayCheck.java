package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.turn.domain.Message;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Checks that the replay which {@code session/load} sends is complete.
 *
 * <p>A replayed update looks like a new one, and nothing marks the last. The protocol says that the
 * answer comes after it, but Gemini CLI answers first and goes on replaying, so neither the answer
 * nor a pause nor a further round trip proves the end. The only proof is to have seen it: a loaded
 * session is used only if, when the answer arrives, the replay has reached the agent's last words
 * in our own history.
 */
final class ReplayCheck {
  /** Spans several short answers, so that one that was given twice is not taken for the end. */
  private static final int COMPARED = 2_000;

  private static final Pattern SPACE = Pattern.compile("\\s+");

  private final String expected;
  private String replayed = "";

  ReplayCheck(List<Message> history) {
    String said = "";
    boolean endsWithAnswer = false;
    for (Message message : history) {
      boolean isAnswer = message.role() == Message.Role.AGENT;
      said = isAnswer ? extend(said, message.text()) : said;
      endsWithAnswer = isAnswer && message.outcome().isEmpty();
    }
    expected = endsWithAnswer ? said : "";
  }

  /** Whether the history has an end that a replay could be seen to reach. */
  boolean canBeChecked() {
    return !expected.isEmpty();
  }

  synchronized boolean isComplete() {
    return replayed.endsWith(expected);
  }

  synchronized void update(JsonNode update) {
    if (ProtocolJson.text(update, "sessionUpdate").equals("agent_message_chunk")) {
      replayed = extend(replayed, ContentBlocks.text(update.path("content")));
    }
  }

  /** Space is left out, since agents join and trim messages in their own ways. */
  private static String extend(String before, String more) {
    String all = before + SPACE.matcher(more).replaceAll("");
    return all.substring(Math.max(0, all.length() - COMPARED));
  }
}
