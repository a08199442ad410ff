package dev.muster.orchestration.reflect.domain;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a verdict from a mention of one. */
final class Verdicts {
  static final String COMPLETE = "[[GROUP_REFLECT_COMPLETE]]";
  static final String NEEDS_WORK = "[[NEEDS_ITERATION]]";

  private static final String DRESSED =
      "([*_`]{0,5})" + Pattern.quote(COMPLETE) + "\\.?[*_`]{0,5}\\.?$";
  private static final Pattern ALONE = Pattern.compile(DRESSED);
  private static final Pattern SENTENCE_END =
      Pattern.compile(
          "(?i)(?<!\\.|\\be\\.g|\\bi\\.e|\\bvs|\\bcf|\\bviz)(?:[.!?][\"'”’)*_]{0,3}\\s+|[。！？।؟][」』”）*_]{0,3}\\s*)$");
  private static final Pattern INLINE_CODE = Pattern.compile("`[^`\\n]*+`");
  private static final Pattern MARKERS =
      Pattern.compile("(?i)\\[{0,2}GROUP_REFLECT_(COMPLETE)]{0,2}|\\[\\[NEEDS_ITERATION]]");
  private static final int LOOK_AROUND = 20;

  private Verdicts() {}

  /**
   * Whether the sentinel stands alone on a line, or closes the reply after a finished sentence,
   * outside quotes and code, with the opposite marker nowhere in the writer's own words.
   */
  static boolean isComplete(String reply) {
    if (!reply.contains(COMPLETE)) {
      return false;
    }
    List<String> lines = Replies.ownWords(reply.stripTrailing());
    if (lines.stream().anyMatch(line -> line.toUpperCase(Locale.ROOT).contains(NEEDS_WORK))) {
      return false;
    }
    for (int i = 0; i < lines.size(); i++) {
      if (ALONE.matcher(lines.get(i)).matches()
          && !(opensQuote(around(lines, i, -1)) && closesQuote(around(lines, i, 1)))) {
        return true;
      }
    }
    return closesReply(lines);
  }

  private static boolean closesReply(List<String> lines) {
    String last = lines.get(lines.size() - 1);
    Matcher sentinel = ALONE.matcher(last).region(Math.max(0, last.length() - 60), last.length());
    if (!sentinel.find()) {
      return false;
    }
    String before = last.substring(0, sentinel.start());
    return SENTENCE_END.matcher(before.substring(Math.max(0, before.length() - 40))).find()
        && !opensQuote(around(lines, lines.size() - 1, -1) + before);
  }

  /** The rest of a line's paragraph, on one side of it. */
  private static String around(List<String> lines, int index, int direction) {
    int far = index;
    while (Math.abs(far - index) < LOOK_AROUND
        && far + direction >= 0
        && far + direction < lines.size()
        && !lines.get(far + direction).isEmpty()) {
      far += direction;
    }
    return String.join(
            "\n", direction < 0 ? lines.subList(far, index) : lines.subList(index + 1, far + 1))
        + "\n";
  }

  private static boolean opensQuote(String text) {
    String words = INLINE_CODE.matcher(text).replaceAll("");
    return words.contains("`")
        || count(words, "\"") % 2 == 1
        || count(words, "“「«") > count(words, "”」»");
  }

  private static boolean closesQuote(String text) {
    return count(text, "\"”」»`") > 0;
  }

  private static long count(String text, String marks) {
    return text.chars().filter(c -> marks.indexOf(c) >= 0).count();
  }

  /** The text with both markers put in words, so that echoing it cannot give a verdict. */
  static String neutralise(String text) {
    return MARKERS
        .matcher(text)
        .replaceAll(
            marker -> marker.group(1) == null ? "(more-work marker)" : "(completion marker)");
  }
}
