package dev.muster.acp;

import java.util.ArrayList;
import java.util.List;

/** The words of a command. Messages never quote them, since they may hold secrets. */
final class CommandWords {
  private CommandWords() {}

  /** An immutable copy of words that can start a program. */
  static List<String> command(List<String> words, String what) {
    List<String> copy = List.copyOf(words);
    if (copy.isEmpty() || copy.get(0).isBlank()) {
      throw new IllegalArgumentException(what + " is empty; name a program");
    }
    if (copy.stream().anyMatch(word -> word.contains("\0"))) {
      throw new IllegalArgumentException(what + " holds a NUL; remove it");
    }
    return copy;
  }

  /**
   * Splits a line by a POSIX shell's quoting rules, and expands nothing. On Windows a backslash
   * parts the names of a path, so there it escapes only a double quote.
   */
  static List<String> split(String line, boolean windows) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean inWord = false;
    int at = 0;
    while (at < line.length()) {
      char c = line.charAt(at++);
      boolean escapes = c == '\\' && at < line.length() && (!windows || line.charAt(at) == '"');
      if (escapes && line.charAt(at) == '\n') {
        at++;
      } else if (" \t\r\n".indexOf(c) >= 0) {
        if (inWord) {
          words.add(word.toString());
          word.setLength(0);
        }
        inWord = false;
      } else {
        inWord = true;
        if (c == '\'' || c == '"') {
          at = quoted(line, at, c, windows ? "\"" : "$`\"\\\n", word);
        } else {
          word.append(escapes ? line.charAt(at++) : c);
        }
      }
    }
    if (inWord) {
      words.add(word.toString());
    }
    return words;
  }

  /** Adds the text up to the closing quote, and returns the place after that. */
  private static int quoted(
      String line, int from, char quote, String escapable, StringBuilder word) {
    int at = from;
    while (at < line.length()) {
      char c = line.charAt(at++);
      if (c == quote) {
        return at;
      }
      boolean escapes =
          quote == '"'
              && c == '\\'
              && at < line.length()
              && escapable.indexOf(line.charAt(at)) >= 0;
      char literal = escapes ? line.charAt(at++) : c;
      if (!escapes || literal != '\n') {
        word.append(literal);
      }
    }
    throw new IllegalArgumentException(
        "the agent's command has an unbalanced quote: close the "
            + quote
            + " at character "
            + from);
  }
}
