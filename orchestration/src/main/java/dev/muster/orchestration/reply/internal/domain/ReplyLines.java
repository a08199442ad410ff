package dev.muster.orchestration.reply.internal.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Splits a model's reply into lines. */
final class ReplyLines {
  private static final String ZERO_WIDTH = "\uFEFF\u200b\u200e\u200f\u2060";

  private ReplyLines() {}

  /** Every line, whatever its ending, less any zero-width marks at its two ends. */
  static List<String> all(String reply) {
    return reply.lines().map(ReplyLines::withoutZeroWidthEnds).toList();
  }

  private static String withoutZeroWidthEnds(String line) {
    int from = 0;
    int to = line.length();
    while (from < to && ZERO_WIDTH.indexOf(line.charAt(from)) >= 0) {
      from++;
    }
    while (from < to && ZERO_WIDTH.indexOf(line.charAt(to - 1)) >= 0) {
      to--;
    }
    return line.substring(from, to);
  }

  /**
   * The lines that the writer says in its own voice. Each line of a code block or a block quote is
   * replaced by {@code >}, so that what comes before one does not seem to close the reply.
   *
   * <p>This is not CommonMark, which would take a marker for the writer's own where it is indented
   * under a list item, or in an item's fence but not indented. Doubt must not count as approval.
   */
  static List<String> ownWords(String reply) {
    List<String> words = new ArrayList<>();
    Optional<CodeFence> open = Optional.empty();
    boolean codeMayFollow = true;
    for (String line : all(reply)) {
      boolean indented =
          codeMayFollow && !line.isBlank() && (line.startsWith("    ") || line.startsWith("\t"));
      boolean wasOpen = open.isPresent();
      open = wasOpen ? open.filter(fence -> !fence.isClosedBy(line)) : CodeFence.of(line);
      boolean quoted =
          wasOpen || open.isPresent() || indented || line.stripLeading().startsWith(">");
      words.add(quoted ? ">" : line.replace('\u00a0', ' ').strip());
      codeMayFollow = line.isBlank() || indented;
    }
    return words;
  }
}
