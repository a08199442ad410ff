package dev.muster.core.guard.internal;

import java.util.ArrayList;
import java.util.List;

/** Splits a shell's script into simple commands. Nothing is expanded, and no text is an error. */
public final class ShellWords {
  /**
   * A program with its arguments.
   *
   * @param outputs where its output is redirected
   * @param piped whether its output goes to another command, or into a word
   */
  public record Command(List<String> words, List<String> outputs, boolean piped) {
    public boolean isOutputUsed() {
      return piped || outputs.stream().anyMatch(to -> !to.matches("\\d|/dev/null"));
    }
  }

  private final List<Command> commands = new ArrayList<>();
  private final List<String> words = new ArrayList<>();
  private final List<String> outputs = new ArrayList<>();
  private final List<String> inputs = new ArrayList<>();
  private final StringBuilder word = new StringBuilder();
  private List<String> takesWord = words;
  private int substitutions;

  private ShellWords() {}

  public static List<Command> of(String script) {
    ShellWords split = new ShellWords();
    char quote = 0;
    for (int at = 0; at < script.length(); at++) {
      char c = script.charAt(at);
      // Before a letter, a backslash is more likely part of a path on Windows.
      if (c == '\\'
          && quote != '\''
          && at + 1 < script.length()
          && !Character.isLetterOrDigit(script.charAt(at + 1))) {
        split.word.append(script.charAt(++at));
      } else if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
        quote = quote == 0 ? c : 0;
      } else if (quote != 0) {
        split.word.append(c);
      } else {
        split.unquoted(c, script.startsWith("||", at));
      }
    }
    split.endCommand(false);
    return split.commands;
  }

  private void unquoted(char c, boolean isOr) {
    if (c == '>' || c == '<') {
      if (word.length() == 1 && Character.isDigit(word.charAt(0))) {
        word.setLength(0);
      }
      endWord();
      takesWord = c == '>' ? outputs : inputs;
    } else if (";&|()`\n".indexOf(c) >= 0) {
      // Not in ">&2" or ">|".
      if (takesWord != outputs || !word.isEmpty()) {
        boolean substitutes = c == '(' && word.toString().endsWith("$");
        endCommand((c == '|' && !isOr) || c == '`' || (c == ')' && substitutions > 0));
        substitutions = Math.max(0, substitutions + (substitutes ? 1 : c == ')' ? -1 : 0));
      }
    } else if (Character.isWhitespace(c)) {
      endWord();
    } else {
      word.append(c);
    }
  }

  private void endWord() {
    if (!word.isEmpty()) {
      takesWord.add(word.toString());
      word.setLength(0);
      takesWord = words;
    }
  }

  private void endCommand(boolean piped) {
    endWord();
    if (!words.isEmpty() || !outputs.isEmpty()) {
      commands.add(new Command(List.copyOf(words), List.copyOf(outputs), piped));
    }
    words.clear();
    outputs.clear();
    takesWord = words;
  }
}
