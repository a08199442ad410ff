package dev.muster.orchestration.prompt.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.reply.internal.domain.ReplyMarkers;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps text from users, agents and commands apart from ours in a prompt. */
public final class Quotes {
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private Quotes() {}

  /** In a block that it cannot close, and with no marker that could be echoed. */
  public static String block(String text) {
    return verbatim("", text.isBlank() ? "(nothing)" : inline(text.stripTrailing()));
  }

  /** The same, without the middle of a text that is longer than the limit. */
  public static String block(String text, int limit) {
    return block(Excerpts.ends(text, limit));
  }

  /** Word for word, in a block that it cannot close. */
  public static String verbatim(String language, String text) {
    int longest =
        BACKTICKS.matcher(text).results().mapToInt(run -> run.end() - run.start()).max().orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return fence + language + "\n" + text + "\n" + fence;
  }

  /** With no marker that could be echoed. */
  public static String inline(String text) {
    return ReplyMarkers.neutralise(text);
  }

  /** The same, as a list; empty if there is no item. */
  public static String list(Stream<String> items) {
    return items.map(item -> "- " + inline(item)).collect(joining("\n")).strip();
  }
}
