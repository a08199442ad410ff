package dev.muster.core.turn.domain;

import dev.muster.core.text.internal.Excerpts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/** Instructions and history as text, for an agent that has no other place to take them. */
public final class Preamble {
  /** The most history that a preamble holds, in characters. Older messages are left out. */
  public static final int HISTORY_LIMIT = 100_000;

  private static final int MESSAGE_LIMIT = HISTORY_LIMIT / 4;

  private Preamble() {}

  /**
   * The text to put before a prompt: the instructions whole, then the newest history that fits,
   * less the reasoning. It says what was left out, and is empty if there is nothing to tell.
   */
  public static String of(String instructions, List<Message> history) {
    List<Message> shown = history.stream().filter(m -> m.role() != Message.Role.REASONING).toList();
    Deque<String> entries = new ArrayDeque<>();
    // A summary at the start stands for everything older, so it is the last thing to give up.
    String summary =
        !shown.isEmpty() && shown.get(0).role() == Message.Role.SUMMARY ? entry(shown.get(0)) : "";
    int size = summary.length();
    for (int i = shown.size() - 1; i >= (summary.isEmpty() ? 0 : 1); i--) {
      String entry = entry(shown.get(i));
      size += entry.length();
      if (size > HISTORY_LIMIT) {
        entries.addFirst("[Earlier messages are left out.]\n\n");
        break;
      }
      entries.addFirst(entry);
    }
    if (!summary.isEmpty()) {
      entries.addFirst(summary);
    }
    StringBuilder text = new StringBuilder();
    if (!instructions.isBlank()) {
      text.append(instructions.strip()).append("\n\n");
    }
    if (!entries.isEmpty()) {
      text.append("The conversation so far, for context only:\n\n");
      entries.forEach(text::append);
      text.append("That is the end of the earlier conversation. The new message follows.\n\n");
    }
    return text.toString();
  }

  private static String entry(Message message) {
    String speaker =
        message.role() == Message.Role.AGENT
            ? "you"
            : message.role().name().toLowerCase(Locale.ROOT);
    String mark =
        message.outcome().map(outcome -> "; the turn ended here, " + outcome.label()).orElse("");
    return "[" + speaker + mark + "]\n" + Excerpts.ends(message.text(), MESSAGE_LIMIT) + "\n\n";
  }
}
