package dev.muster.langchain4j.files.internal;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.muster.core.text.internal.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Compiles a model's regular expressions and globs, so that none can take long to match. RE2/J
 * never backtracks, but it unrolls counted repeats, so their size is checked first.
 */
final class SearchPatterns {
  private static final int MAX_LENGTH = 1000;
  private static final int MAX_UNROLLED = 100_000;
  private static final int MAX_ALTERNATIVES = 1000;

  /** A brace or a comma; or an escape or a set, inside which those are plain characters. */
  private static final java.util.regex.Pattern GLOB_TOKEN =
      java.util.regex.Pattern.compile("(?s)\\\\.|\\[.[^]]*+]|[{,}]");

  private static final java.util.regex.Pattern COUNT =
      java.util.regex.Pattern.compile("\\{([0-9]{1,9})(?:,([0-9]{0,9}))?}");

  private SearchPatterns() {}

  static Pattern regex(String source, boolean ignoreCase) {
    if (source.length() > MAX_LENGTH || unrolled(source) > MAX_UNROLLED) {
      throw new IllegalArgumentException(
          "the pattern is too large; shorten it, or use * or + in place of counted repeats");
    }
    try {
      return Pattern.compile(source, ignoreCase ? Pattern.CASE_INSENSITIVE : 0);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "the pattern is not valid RE2, which has no look-around or back-references: "
              + e.getMessage(),
          e);
    }
  }

  /**
   * Matches paths as a .gitignore does: with a slash in it, from the root; without, at any depth.
   * Also, <code>{a,b}</code> gives alternatives, and two stars cross folders even within a name.
   */
  static Predicate<String> glob(String source) {
    if (source.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("the glob is too large; shorten it");
    }
    String start = source.contains("/") ? "/" : "**/";
    String rest = source.replaceFirst("^\\.?/", "").replaceAll("\\*{2,}+(?!/)", "{*,*/**/*}");
    List<Glob> globs = new ArrayList<>();
    addAlternatives(start + rest, globs);
    return path -> globs.stream().anyMatch(glob -> glob.matches(path));
  }

  /** Expands the first pair of braces, and then the others in each of its alternatives. */
  private static void addAlternatives(String source, List<Glob> globs) {
    List<Integer> separators = new ArrayList<>();
    int depth = 0;
    for (var token = GLOB_TOKEN.matcher(source); token.find(); ) {
      char c = source.charAt(token.start());
      if ((c == '{' && ++depth == 1) || (c == ',' && depth == 1)) {
        separators.add(token.start());
      } else if (c == '}' && depth > 0 && --depth == 0) {
        separators.add(token.start());
        String before = source.substring(0, separators.get(0));
        for (int i = 1; i < separators.size(); i++) {
          String choice = source.substring(separators.get(i - 1) + 1, separators.get(i));
          addAlternatives(before + choice + source.substring(token.end()), globs);
        }
        return;
      }
    }
    Optional<Glob> glob = depth == 0 ? Glob.parse(source) : Optional.empty();
    if (glob.isEmpty()) {
      throw new IllegalArgumentException(
          "the glob has an open bracket or brace, or ends in a backslash; close or escape it");
    }
    if (globs.size() == MAX_ALTERNATIVES) {
      throw new IllegalArgumentException(
          "the glob is too large; give it at most " + MAX_ALTERNATIVES + " alternatives");
    }
    globs.add(glob.get());
  }

  /** An upper bound: every count that may apply to a group is taken to hold all of the others. */
  private static double unrolled(String source) {
    double groups = 1;
    double single = 1;
    for (var count = COUNT.matcher(source); count.find(); ) {
      String most =
          count.group(2) == null || count.group(2).isEmpty() ? count.group(1) : count.group(2);
      int times = Math.max(1, Integer.parseInt(most));
      if (count.start() > 0 && ")}?E".indexOf(source.charAt(count.start() - 1)) >= 0) {
        groups *= times;
      } else {
        single = Math.max(single, times);
      }
    }
    return source.length() * groups * single;
  }
}
