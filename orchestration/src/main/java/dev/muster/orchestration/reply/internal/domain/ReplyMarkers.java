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
  private static final Pattern CLOSING =
      Pattern.compile(
          "(?<![^\\n.!?])\\h*+[*_`]{0,5}(?:"
              + Pattern.quote(COMPLETE)
              + "|"
              + Pattern.quote(NEEDS_WORK)
              + ")[*_`.]{0,6}$");
  private static final Pattern INLINE_CODE = Pattern.compile("`[^`\\n]*+`");
  private static final Pattern BLOCKED_NAME = Pattern.compile("(?i)blocked ?\\\\?]");
  private static final String NO_REASON = "It stopped, and gave no question or reason.";
  private static final int LOOK_AROUND = 20;

  /** What a reply that was asked for a verdict comes to. */
  public enum Answer {
    YES,
    NO,
    /** Its author is to be asked for the marker alone. */
    DOUBT
  }

  private ReplyMarkers() {}

  /**
   * Yes only if {@link #COMPLETE}, however dressed, closes the reply outside reasoning and
   * quotations, with nothing beside it but a {@link PlainApproval}. No if {@link #NEEDS_WORK} opens
   * or closes it, and the other is not given too.
   */
  public static Answer verdict(String reply) {
    return new MarkedReply(reply).verdict();
  }

  /** What the writer asks of the user, if it gives {@link #BLOCKED}. Never blank. */
  public static Optional<String> question(String reply) {
    return BLOCKED_NAME.matcher(reply).find()
        ? new MarkedReply(reply).question().map(text -> text.isBlank() ? NO_REASON : text)
        : Optional.empty();
  }

  /**
   * Whether {@link #COMPLETE} stands alone on a line, or closes the reply after a finished
   * sentence, outside quotes and code, with the opposite marker nowhere in the writer's own words.
   * A run that requires no proof goes by this, and may be replayed, so it must not change.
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
  static String around(List<String> lines, int index, int direction) {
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

  static boolean opensQuote(String text) {
    String words = INLINE_CODE.matcher(text).replaceAll("");
    return words.contains("`")
        || count(words, "\"") % 2 == 1
        || count(words, "“「«") > count(words, "”」»");
  }

  static boolean closesQuote(String text) {
    return count(text, "\"”」»`") > 0;
  }

  private static long count(String text, String marks) {
    return text.chars().filter(c -> marks.indexOf(c) >= 0).count();
  }

  /** The reply less a verdict's marker that closes it, which means nothing to a person. */
  public static String withoutVerdict(String reply) {
    String said = reply.strip();
    Matcher marker = CLOSING.matcher(said).region(Math.max(0, said.length() - 60), said.length());
    return marker.useTransparentBounds(true).find()
        ? said.substring(0, marker.start()).strip()
        : said;
  }

  /** The text with the markers put in words, so that echoing it gives none. */
  public static String neutralise(String text) {
    // Each marker has one of these, and most text has neither.
    if (text.indexOf('[') < 0 && text.indexOf('_') < 0) {
      return text;
    }
    String plain = MarkedReply.COMPLETE.matcher(text).replaceAll("(completion marker)");
    plain = MarkedReply.NEEDS_WORK.matcher(plain).replaceAll("(more-work marker)");
    return MarkedReply.BLOCKED.matcher(plain).replaceAll("(blocked marker)");
  }
}
