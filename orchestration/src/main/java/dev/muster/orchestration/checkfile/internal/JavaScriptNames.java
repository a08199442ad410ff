package dev.muster.orchestration.checkfile.internal;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@link Definitions} needs to know of JavaScript and TypeScript. */
final class JavaScriptNames {
  private static final Pattern DECLARATION =
      Pattern.compile(
          "(?:(?:export )?(?:async )?(?:function\\*?|class|const|let|var|type|interface|enum) "
              + "|(?:module\\.)?exports\\.(?=\\w+ ?=)|module\\.(?=exports ?=)|import (?:\\* as )?"
              + "|(?:import|export|const) \\{ (?:\\w+(?: as|:) )?(?=\\w+ }))(\\w+).*");
  private static final Pattern LIST =
      Pattern.compile("(?m)^(module\\.exports ?=|import|export|const) ?\\{");
  private static final Pattern KEY = Pattern.compile("(?:async )?(\\w+)");

  private JavaScriptNames() {}

  static boolean isFor(String path) {
    return path.matches("(?s).*\\.[cm]?[jt]sx?");
  }

  /** Empty for any other statement, which could skip or end the old tests. */
  static Optional<String> declaredBy(String line) {
    return Optional.of(DECLARATION.matcher(line)).filter(Matcher::matches).map(it -> it.group(1));
  }

  /** Follows each list of imports or exports with a statement for each entry, to be kept alone. */
  static String oneByOne(String text) {
    String mask = SourceMask.ofGradle(text);
    StringBuilder all = new StringBuilder();
    Matcher list = LIST.matcher(mask);
    int copied = 0;
    while (list.find(copied)) {
      int close = Math.max(list.end(), SourceMask.afterBrackets(mask, list.end() - 1) - 1);
      int end = (text + "\n").indexOf('\n', close);
      all.append(text, copied, end);
      copied = end;
      for (int from = list.end(), to = from; from < close; from = ++to) {
        while (to < close && mask.charAt(to) != ',') {
          to = "([{".indexOf(mask.charAt(to)) < 0 ? to + 1 : SourceMask.afterBrackets(mask, to);
        }
        Matcher key = KEY.matcher(mask).region(from, Math.min(to, close));
        if (key.find()) {
          String entry = text.substring(key.start(), key.regionEnd()).strip();
          all.append(
              list.group(1).startsWith("module")
                  ? "\nmodule.exports."
                      + key.group(1)
                      + " = { "
                      + entry
                      + " }."
                      + key.group(1)
                      + ";"
                  : "\n" + list.group(1) + " { " + entry + " " + text.substring(close, end));
        }
      }
    }
    return all.append(text, copied, text.length()).toString();
  }
}
