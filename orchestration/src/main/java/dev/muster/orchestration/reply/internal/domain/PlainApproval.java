package dev.muster.orchestration.reply.internal.domain;

import dev.muster.review.finding.internal.domain.OrdinaryProse;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells the prose before a completion marker that is not worth a question: "The goal is met."
 *
 * <p>Any prose may qualify the marker until it is shown not to, so this only saves a turn, and what
 * it does not know is asked about. Plain prose is short and finished, quotes nothing and names no
 * line. It has none of the small words with which a language denies, sets a condition or looks
 * ahead, and each of its sentences says that something is well or was checked. Those words are
 * known only for English, so another language is plain only where {@link OrdinaryProse} knows the
 * whole sentence.
 */
final class PlainApproval {
  private static final int LONGEST = 1200;

  private static final Set<String> QUALIFYING =
      words(
          "not no none nothing never neither nor without cannot unable hardly barely",
          "if unless until once when whenever provided providing assuming pending subject condition",
          "conditional conditionally contingent long soon before after first then later next still",
          "but however although though except save modulo despite apart aside besides otherwise",
          "else other rest remaining remain remains only just almost nearly mostly most partly",
          "partially far will would shall should could might may must need needs ought maybe perhaps",
          "probably presumably apparently supposedly reportedly hopefully guess trust believe",
          "according based report reports reported says said claims claimed wrote told",
          "think seems appears wait actually instead required you your");

  /** Beside these, a sentence must say that the fault is gone. */
  private static final Pattern FAULT =
      Pattern.compile(
          "\\b(?:fail|throw|den[iy]|refus|block|withh[eo]ld|defect|issue|problem|concern|flaw|todo"
              + "|hangs?\\b|red\\b|incomplete|lack|un(?!it|der|ic|iq|ion|changed|affected)\\w+ed\\b)");

  private static final Pattern MENDED =
      Pattern.compile(
          "\\b(?:is|are|was|were|been)(?: now| all)? (?:fixed|resolved|addressed|gone)\\W*+$");

  private static final Set<String> FAVOURABLE =
      words(
          "right good well done holds works working passes passed passing green clean sound ready",
          "approve approves approved accepted agree agreed yes meets matches satisfies satisfied",
          "achieved fixed fixes solves resolved resolves addressed addresses handles handled covers covered implements",
          "implemented merged correctly properly expected intended asked succeeds great",
          "checked verified confirmed tested reviewed ran read tried verdict decision");

  /** Other languages have these too, so they do not show that a sentence is English. */
  private static final Set<String> FAVOURABLE_ANYWHERE =
      words("ok okay lgtm fine met pass correct complete solid review result status conclusion");

  private static final Set<String> ENGLISH =
      words(
          "the this that these it its and with are has been now every each both everything",
          "goal looks found them");
  private static final Set<String> SMALL =
      words(
          "i a an is was were have all as to of in on for by at my me so what does final overall",
          "test tests fix change code diff");

  private static final Set<String> STATING = words("is are has");

  /** What an agent says between its tool calls is part of its reply. */
  private static final Pattern NARRATION =
      Pattern.compile(
          "^(?:(?:now|first|next),? )?(?:let me|i'll|i will)(?: now| first)? "
              + "(?=(?:check|run|read|look|review|verify|start)\\b)");

  private static final Pattern QUOTES_OR_WARNS =
      Pattern.compile("(?m)^>|~~|\\[ ]|[\\p{So}&&[^✅✔☑✓🎉👍🟢]]|\\.\\.\\.|…|\\[\\[");
  private static final Pattern CODE = Pattern.compile("`[^`\\s]{1,100}+(?: [^`\\s]{1,100}+){0,3}`");
  private static final Pattern WRAP = Pattern.compile("\\n(?=\\p{Ll})");
  private static final Pattern SENTENCE_END = Pattern.compile("[.!](?![\\p{Ll}\\d])|[;。！；\\n]");
  private static final Pattern CLAUSE_END = Pattern.compile("[,:(—–]| - ");
  private static final Pattern ACCOUNT =
      Pattern.compile(
          "^\\W*+(?:i (?:have )?)?(?:checked|verified|tested|reviewed|ran|read|tried)\\b");
  private static final Pattern UNFINISHED = Pattern.compile("[:：,，、(][^\\p{L}\\d]*+$");
  private static final Pattern WORD = Pattern.compile("\\p{L}++");

  private PlainApproval() {}

  static boolean is(String prose) {
    if (prose.length() > LONGEST
        || QUOTES_OR_WARNS.matcher(prose).find()
        || OrdinaryProse.namesALine(prose)
        || ReplyMarkers.opensQuote(prose)) {
      return false;
    }
    String text = WRAP.matcher(CODE.matcher(prose).replaceAll("code")).replaceAll(" ");
    List<String> sentences =
        Stream.of(SENTENCE_END.split(text.replace('’', '\'').replace("*", "")))
            .map(String::strip)
            .toList();
    return sentences.stream().allMatch(PlainApproval::isPlain) && isFinished(sentences);
  }

  /** A label such as "Verdict:" may lead to the marker. A longer sentence makes it a quotation. */
  private static boolean isFinished(List<String> sentences) {
    return sentences.stream()
        .filter(WORD.asPredicate())
        .reduce((earlier, later) -> later)
        .filter(last -> UNFINISHED.matcher(last).find() && wordsOf(last).size() > 3)
        .isEmpty();
  }

  private static boolean isPlain(String sentence) {
    String lower = sentence.toLowerCase(Locale.ROOT);
    String text =
        OrdinaryProse.withoutAllClears(NARRATION.matcher(lower).replaceFirst("i checked ")).strip();
    List<String> words = wordsOf(text);
    if (words.stream().anyMatch(QUALIFYING::contains)
        || text.contains("n't")
        || text.contains("'ll")
        || text.contains("'d ")
        || OrdinaryProse.hasReservation(text)) {
      return false;
    }
    List<String> clauses = Stream.of(CLAUSE_END.split(text)).filter(WORD.asPredicate()).toList();
    if (clauses.stream().anyMatch(PlainApproval::namesAFault)) {
      return false;
    }
    boolean account = ACCOUNT.matcher(text).find();
    return words.isEmpty()
        || (isEnglish(words)
            && words.stream().anyMatch(PlainApproval::isFavourable)
            && clauses.stream().allMatch(clause -> isHarmless(wordsOf(clause), account)))
        || OrdinaryProse.isOrdinary(sentence, Optional.empty());
  }

  private static boolean namesAFault(String clause) {
    return (OrdinaryProse.namesAFault(clause) || FAULT.matcher(clause).find())
        && !MENDED.matcher(clause).find();
  }

  /** It says how something is, or is an item of a list. A demand is neither: "add a test". */
  private static boolean isHarmless(List<String> clause, boolean inAccount) {
    return clause.stream().anyMatch(word -> isFavourable(word) || STATING.contains(word))
        || clause.stream().allMatch(SMALL::contains)
        || (inAccount && clause.size() <= 4);
  }

  private static List<String> wordsOf(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).toList();
  }

  private static boolean isFavourable(String word) {
    return FAVOURABLE.contains(word) || FAVOURABLE_ANYWHERE.contains(word);
  }

  private static boolean isEnglish(List<String> words) {
    long known =
        words.stream()
            .filter(word -> isFavourable(word) || ENGLISH.contains(word) || SMALL.contains(word))
            .count();
    return known == words.size()
        || (3 * known >= words.size()
            && words.stream().allMatch(word -> word.chars().allMatch(letter -> letter < 128))
            && words.stream()
                .anyMatch(word -> ENGLISH.contains(word) || FAVOURABLE.contains(word)));
  }

  private static Set<String> words(String... lines) {
    return Set.of(String.join(" ", lines).split(" "));
  }
}
