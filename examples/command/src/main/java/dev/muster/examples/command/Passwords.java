package dev.muster.examples.command;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps a URL that was put in the wrong place from showing its password in the refusal. */
final class Passwords {
  /** The group is the last few characters before a password. */
  private static final Pattern BEFORE =
      Pattern.compile("(?i)postgres(?:ql)?:.*?(//[^:/?]*:(?=.*@)|password=)");

  private Passwords() {}

  /** The message, less what it quotes of an argument from a password on, even if cut short. */
  static String hide(String message, String... arguments) {
    String hidden = message;
    for (String argument : arguments) {
      Matcher before = BEFORE.matcher(argument);
      if (!before.find()) {
        continue;
      }
      // A path or an excerpt may have changed the slashes, so they are not looked for.
      int from = before.start(1) + (before.group(1).startsWith("//") ? 2 : 0);
      for (int end = argument.length(); end > before.end(); end--) {
        hidden =
            hidden.replace(argument.substring(from, end), argument.substring(from, before.end()));
      }
    }
    return hidden;
  }
}
