package dev.muster.orchestration.reflect.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Splits a model's reply into lines. */
final class Replies {
  private static final String ZERO_WIDTH = "\uFEFF\u200b\u200e\u200f\u2060";

  private Replies() {}

  /** Every line, whatever its ending, less any zero-width marks at its two ends. */
  static List<String> lines(String reply) {
    return reply.lines().map(Replies::visible).toList();
  }

  private static String visible(String line) {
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
   */
  static List<String> ownWords(String reply) {
    List<String> words = new ArrayList<>();
    Optional<Fence> open = Optional.empty();
    boolean codeMayFollow = true;
    for (String line : lines(reply)) {
      boolean indented =
          codeMayFollow && !line.isBlank() && (line.startsWith("    ") || line.startsWith("\t"));
      boolean wasOpen = open.isPresent();
      open = wasOpen ? open.filter(fence -> !fence.isClosedBy(line)) : Fence.of(line);
      boolean foreign =
          wasOpen || open.isPresent() || indented || line.stripLeading().startsWith(">");
      words.add(foreign ? ">" : line.replace('\u00a0', ' ').strip());
      codeMayFollow = line.isBlank() || indented;
    }
    return words;
  }
}
