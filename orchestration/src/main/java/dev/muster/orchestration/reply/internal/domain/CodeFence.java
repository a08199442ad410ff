package dev.muster.orchestration.reply.internal.domain;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line that opens or closes a Markdown code block.
 *
 * @param bare whether nothing follows the marks; only such a line can close a block
 */
record CodeFence(char mark, int length, boolean bare) {
  private static final Pattern LINE =
      Pattern.compile("\\s*+(?:(?:[-*+]|\\d{1,3}[.)])\\s++)?(`{3,}+(?=[^`]*+$)|~{3,}+)(.*+)");

  static Optional<CodeFence> of(String line) {
    Matcher matcher = LINE.matcher(line);
    return matcher.matches()
        ? Optional.of(
            new CodeFence(
                matcher.group(1).charAt(0), matcher.group(1).length(), matcher.group(2).isBlank()))
        : Optional.empty();
  }

  boolean isClosedBy(String line) {
    return of(line)
        .filter(other -> other.bare && other.mark == mark && other.length >= length)
        .isPresent();
  }
}
