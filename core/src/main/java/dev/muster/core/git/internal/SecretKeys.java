package dev.muster.core.git.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the keys in a secret file: the words that are secret wherever they turn up. Honest work
 * repeats a port, a host or a placeholder, so a key must be long and stand where a credential does.
 * It must also mix letters with digits, unless it is a password in a file of settings.
 */
final class SecretKeys {
  /** A key is one of these, so any text can be searched for keys whose digests alone are known. */
  static final Pattern WORD = Pattern.compile("[A-Za-z0-9_-]{12,}+");

  private static final int MAX_IN_A_FILE = 100;
  private static final String NAME = "(?:key|token|secret|pass|password|passwd|pwd|key_base)";
  private static final Pattern FILE = Pattern.compile("(?i)" + NAME);

  /** A setting's value, unless that is a path or a variable, or the password in a URL. */
  private static final Pattern VALUE =
      Pattern.compile(
          "(?i)(?<name>"
              + NAME
              + ")[\"']?\\s*+[=:]\\s*+(?<quote>[\"']?+)(?<value>[^\\s\"'/.~$][^\\s\"']*+)"
              + "|://[^\\s:/@]*+:(?<inUrl>[^\\s@]++)@");

  /** A call, or access to a member whose name is made of words, as a token's parts are not. */
  private static final Pattern CODE =
      Pattern.compile(
          "[A-Za-z_]\\w*+(?:(?:(?:\\.|::|->)\\w++)*+\\(.*"
              + "|(?:(?:\\.|::|->)(?:[A-Z][A-Z0-9]*+_[A-Z0-9_]++|[a-z_]++(?:[A-Z][a-z]++)*+))++(?:[\\[,;)].*)?)");

  private static final Pattern SOURCE_FILE =
      Pattern.compile(
          "(?i)\\.(py|[cm]?[jt]sx?|java|kts?|scala|groovy|gradle|go|rs|rb|php|cs|fs|swift|dart|c|cc|cpp|h|hpp|exs?|lua|pl|vue|svelte)$");
  private static final Pattern ENV_FILE = Pattern.compile("(?i)\\.env(rc|\\.[^/]*+)?$");
  private static final Pattern SETTINGS_FILE =
      Pattern.compile("(?i)\\.(npmrc|pypirc|properties|ini|cfg|cnf|conf|toml|ya?ml|json|tfvars)$");
  private static final Pattern PASSWORD_NAME = Pattern.compile("(?i)secret|pass.*|pwd");

  /** Longer than ordinary words, such as the name of a database that is also its password. */
  private static final Pattern LETTERS = Pattern.compile("[A-Za-z]{16,}+");

  private static final Pattern PLACEHOLDER =
      Pattern.compile("(?i)password|secret|change(me|this)|example|placeholder");

  /** The header, and a line that all keys of one kind share. */
  private static final int PRIVATE_KEY_PREAMBLE = 2;

  private SecretKeys() {}

  static List<String> in(String path, List<String> lines) {
    Stream<String> values;
    if (lines.size() > 1 && lines.get(0).matches("-----BEGIN .*PRIVATE KEY.*")) {
      values = lines.stream().skip(PRIVATE_KEY_PREAMBLE);
    } else if (lines.size() == 1
        && lines.get(0).matches("[^\\s=:]+=*")
        && FILE.matcher(path).find()) {
      values = lines.stream();
    } else {
      return lines.stream()
          .flatMap(line -> inSettings(path, line).stream())
          .limit(MAX_IN_A_FILE)
          .toList();
    }
    return values.flatMap(value -> lastWord(value).stream()).limit(MAX_IN_A_FILE).toList();
  }

  private static List<String> inSettings(String path, String line) {
    List<String> keys = new ArrayList<>();
    Matcher found = VALUE.matcher(line);
    while (found.find()) {
      String inUrl = found.group("inUrl");
      String value = inUrl != null ? inUrl : found.group("value");
      if (inUrl == null && found.group("quote").isEmpty() && isCode(path, value)) {
        continue;
      }
      if ((inUrl != null || PASSWORD_NAME.matcher(found.group("name")).matches())
          && isPassphrase(path, value)) {
        keys.add(value);
      } else {
        lastWord(value).ifPresent(keys::add);
      }
    }
    return keys;
  }

  private static boolean isCode(String path, String unquoted) {
    return SOURCE_FILE.matcher(path).find() || CODE.matcher(unquoted).matches();
  }

  private static boolean isPassphrase(String path, String value) {
    return LETTERS.matcher(value).matches()
        && !PLACEHOLDER.matcher(value).find()
        && (isEnvFile(path) || SETTINGS_FILE.matcher(path).find());
  }

  static boolean isEnvFile(String path) {
    return ENV_FILE.matcher(path).find();
  }

  /** The last, since tokens of one kind begin alike. */
  private static Optional<String> lastWord(String value) {
    return WORD.matcher(value)
        .results()
        .map(MatchResult::group)
        .filter(SecretKeys::mixesLettersAndDigits)
        .reduce((earlier, later) -> later);
  }

  static boolean mayBeKey(String word) {
    return mixesLettersAndDigits(word) || LETTERS.matcher(word).matches();
  }

  private static boolean mixesLettersAndDigits(String word) {
    return word.chars().anyMatch(Character::isDigit) && word.chars().anyMatch(Character::isLetter);
  }
}
