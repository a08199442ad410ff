package dev.muster.orchestration.reply.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The line that begins a block, less the Markdown that models put around it.
 *
 * @param task what follows the name on the same line
 * @param closed whether the line also ends the block
 * @param quoted whether it is in a block quote, whose marks are then no part of the task
 */
record AssignmentHeader(String name, String task, boolean closed, boolean quoted) {
  private static final String MARKUP = "*_`\"'“”‘’";
  private static final String LINE_PREFIX =
      "\\h*+(?:(?:>|#{1,6}+|[-*+•]\\h|\\d{1,3}+[.)])\\h*+){0,4}+";
  private static final Pattern START =
      Pattern.compile(
          "(?is)"
              + LINE_PREFIX
              + "(["
              + MARKUP
              + "]{0,5}+)@worker[*_`]{0,3}+\\h*+[:：][\\h"
              + MARKUP
              + "]*+(.*+)");
  private static final Pattern END =
      Pattern.compile(
          "(?i)" + LINE_PREFIX + "[" + MARKUP + "]{0,5}+@end[." + MARKUP + "]{0,6}+\\h*+");
  private static final Pattern AFTER_NAME =
      Pattern.compile(
          "(?:[:：]["
              + MARKUP
              + "]{0,5}+(?=\\h|$)|["
              + MARKUP
              + "]{0,5}+(?:\\h*+[:：]|[.,;]?+(?=\\h|$)|(?=[—–])))\\h*+(?:[—–]|-(?=\\h))?+");
  private static final Pattern NAME_END = Pattern.compile("[:*`\"”]");
  private static final Pattern CONJUNCTION = Pattern.compile("(?i)(?:,? and |[,&+])");
  private static final int LONGEST_NAME = 120;

  static boolean isEnd(String line) {
    return END.matcher(line).matches();
  }

  static boolean isStart(String line) {
    return START.matcher(line).matches();
  }

  static Optional<AssignmentHeader> of(String line, Predicate<String> isWorker) {
    Matcher start = START.matcher(line);
    if (!start.matches()) {
      return Optional.empty();
    }
    String rest = start.group(2);
    boolean quoted = line.stripLeading().startsWith(">");
    if (namesSeveral(rest, isWorker)) {
      return Optional.of(unknown(rest, quoted));
    }
    // The longest name first, so that "Code Reviewer" is not read as "Code" with a task.
    Matcher after = AFTER_NAME.matcher(rest);
    for (int end = Math.min(rest.length(), LONGEST_NAME); end > 0; end--) {
      if (!Character.isWhitespace(rest.charAt(end - 1))
          && after.region(end, rest.length()).lookingAt()
          && isWorker.test(rest.substring(0, end))) {
        String task = rest.substring(after.end()).strip();
        String closer =
            new StringBuilder(start.group(1))
                .reverse()
                .toString()
                .replace('“', '”')
                .replace('‘', '’');
        if (!line.substring(start.end(1), start.start(2) + after.end()).contains(closer)
            && task.endsWith(closer)) {
          task = task.substring(0, task.length() - closer.length());
        }
        boolean closed = task.equals("@end") || task.endsWith(" @end");
        return Optional.of(
            new AssignmentHeader(
                rest.substring(0, end),
                closed ? task.substring(0, task.length() - 4) : task,
                closed,
                quoted));
      }
    }
    return Optional.of(unknown(rest, quoted));
  }

  private static AssignmentHeader unknown(String rest, boolean quoted) {
    return new AssignmentHeader(nameOnly(rest), "", false, quoted);
  }

  private static String nameOnly(String rest) {
    return NAME_END.split(Excerpts.line(rest, LONGEST_NAME), 2)[0];
  }

  /** "a, b" is not a task "b" for a: reading it so would drop b in silence. */
  private static boolean namesSeveral(String rest, Predicate<String> isWorker) {
    String names = nameOnly(rest);
    List<String> parts = CONJUNCTION.splitAsStream(names).toList();
    return parts.size() > 1 && parts.stream().allMatch(isWorker) && !isWorker.test(names);
  }
}
