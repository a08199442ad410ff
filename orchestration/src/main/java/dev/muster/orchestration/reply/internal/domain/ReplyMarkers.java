package dev.muster.orchestration.reply.internal.domain;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The markers that prompts ask for. Tells one that is given from one that is only mentioned. */
public final class ReplyMarkers {
  public static final String COMPLETE = "[[GROUP_REFLECT_COMPLETE]]";
  public static final String NEEDS_WORK = "[[NEEDS_ITERATION]]";

  public static final String BLOCKED = "[[BLOCKED]]";

  private static final String ONE_SIDE = "[[ONE_SIDE_KEPT]]";
  private static final Pattern ALONE =
      Pattern.compile("([*_`]{0,5})" + Pattern.quote(COMPLETE) + "\\.?[*_`]{0,5}\\.?$");
  private static final Pattern SENTENCE_END =
      Pattern.compile(
          "(?i)(?<!\\.|\\be\\.g|\\bi\\.e|\\bvs|\\bcf|\\bviz)(?:[.!?][\"'”’)*_]{0,3}\\s+|[。！？।؟][」』”）*_]{0,3}\\s*)$");
  private static final Pattern INLINE_CODE = Pattern.compile("`[^`\\n]*+`");
  private static final Pattern MARKERS =
      Pattern.compile("(?i)\\[{0,2}GROUP_REFLECT_(COMPLETE)]{0,2}|\\[\\[NEEDS_ITERATION]]");
  private static final int LOOK_AROUND = 20;

  /** What a reply that was asked for a verdict comes to. */
  public enum Answer {
    YES,
    NO,
    /** Its author is to be asked for the marker alone. */
    DOUBT
  }

  private ReplyMarkers() {}

  public static Answer verdict(String reply) {
    return isComplete(reply) ? Answer.YES : mentionsNeedsWork(reply) ? Answer.NO : Answer.DOUBT;
  }

  /** What the writer asks of the user, if it gives {@link #BLOCKED}. */
  public static Optional<String> question(String reply) {
    return Optional.of(reply)
        .filter(
            text ->
                text.contains(BLOCKED)
                    && ReplyLines.ownWords(text).stream()
                        .anyMatch(line -> line.startsWith(BLOCKED)))
        .map(text -> text.replace(BLOCKED, "").strip());
  }

  /**
   * Whether {@link #COMPLETE} stands alone on a line, or closes the reply after a finished
   * sentence, outside quotes and code, with the opposite marker nowhere in the writer's own words.
   */
  public static boolean isComplete(String reply) {
    if (!reply.contains(COMPLETE)) {
      return false;
    }
    List<String> lines = ReplyLines.ownWords(reply.stripTrailing());
    if (lines.stream().anyMatch(ReplyMarkers::mentionsNeedsWork)) {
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

  /** Whether {@link #NEEDS_WORK} is anywhere in the text, in any letter case. */
  public static boolean mentionsNeedsWork(String text) {
    return text.toUpperCase(Locale.ROOT).contains(NEEDS_WORK);
  }

  /** Whether the writer says, on a line of its own, that it kept one side of a conflict. */
  public static boolean keepsOneSide(String reply) {
    return reply.contains(ONE_SIDE)
        && ReplyLines.ownWords(reply).stream()
            .anyMatch(line -> line.replaceAll("[*`]", "").equals(ONE_SIDE));
  }

  private static boolean closesReply(List<String> lines) {
    String last = lines.get(lines.size() - 1);
    Matcher marker = ALONE.matcher(last).region(Math.max(0, last.length() - 60), last.length());
    if (!marker.find()) {
      return false;
    }
    String before = last.substring(0, marker.start());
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
  public static String neutralise(String text) {
    return MARKERS
        .matcher(text)
        .replaceAll(
            marker -> marker.group(1) == null ? "(more-work marker)" : "(completion marker)");
  }
}
