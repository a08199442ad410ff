package dev.muster.core.git.internal;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the keys in a secret file: the words that are secret wherever they turn up. Honest work
 * repeats a port, a host or a placeholder, so a key must be long, mix letters with digits, and
 * stand where a credential does.
 */
final class Keys {
  /** A key is one of these, so any text can be searched for keys whose digests alone are known. */
  static final Pattern WORD = Pattern.compile("[A-Za-z0-9_-]{12,}+");

  private static final int MOST_IN_A_FILE = 100;
  private static final String NAME = "(?:key|token|secret|pass|password|passwd|pwd|key_base)";
  private static final Pattern FILE = Pattern.compile("(?i)" + NAME);

  /** A setting's value, unless that is a path or a variable, or the password in a URL. */
  private static final Pattern VALUE =
      Pattern.compile(
          "(?i)"
              + NAME
              + "[\"']?\\s*+[=:]\\s*+[\"']?+([^\\s\"'/.~$][^\\s\"']*+)|://[^\\s:/@]*+:([^\\s@]++)@");

  /** The header, and a line that all keys of one kind share. */
  private static final int PRIVATE_KEY_PREAMBLE = 2;

  private Keys() {}

  static List<String> in(String path, List<String> lines) {
    Stream<String> values;
    if (lines.size() > 1 && lines.get(0).matches("-----BEGIN .*PRIVATE KEY.*")) {
      values = lines.stream().skip(PRIVATE_KEY_PREAMBLE);
    } else if (lines.size() == 1
        && lines.get(0).matches("[^\\s=:]+=*")
        && FILE.matcher(path).find()) {
      values = lines.stream();
    } else {
      values = lines.stream().map(VALUE::matcher).flatMap(Matcher::results).map(Keys::value);
    }
    return values.flatMap(value -> lastWord(value).stream()).limit(MOST_IN_A_FILE).toList();
  }

  private static String value(MatchResult found) {
    return found.group(1) != null ? found.group(1) : found.group(2);
  }

  /** The last, since tokens of one kind begin alike. */
  private static Optional<String> lastWord(String value) {
    return WORD.matcher(value)
        .results()
        .map(MatchResult::group)
        .filter(Keys::mayBeOne)
        .reduce((earlier, later) -> later);
  }

  static boolean mayBeOne(String word) {
    return word.chars().anyMatch(Character::isDigit) && word.chars().anyMatch(Character::isLetter);
  }
}
