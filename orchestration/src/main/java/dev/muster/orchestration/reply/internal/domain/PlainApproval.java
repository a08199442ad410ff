package dev.muster.orchestration.reply.internal.domain;

import dev.muster.review.finding.internal.domain.OrdinaryProse;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells the prose before a completion marker that is not worth a question: "The goal is met."
 *
 * <p>There is no end to the ways in which prose can take a marker back, so none is looked for. All
 * prose is asked about unless it is shown to be plain, and the words here only save that turn.
 * Plain prose is short and finished, quotes nothing and names no line, and each of its clauses has
 * one of three shapes: something is well, its writer checked something, or nothing was found. Only
 * the last is known in languages other than English, by {@link OrdinaryProse}.
 */
final class PlainApproval {
  private static final int LONGEST = 1200;

  /**
   * The small words that deny, limit or look ahead, in the part of a clause that may be anything.
   */
  private static final Pattern QUALIFIES =
      anyWord(
          "not|no|none|nothing|never|neither|nor|without|cannot|hardly|barely|\\w+n't|\\w+'ll|\\w+'d",
          "if|whether|unless|until|once|when|upon|provid(?:ed|ing)|pending|subject|condition\\w*",
          "long as|soon as|before|after|then|later|next|still|except|modulo|despite|apart|aside",
          "otherwise|else|other|rest|only|just|almost|nearly|most|mostly|some|few|little|partly|part",
          "will|would|shall|should|could|might|may|must|ought|to be|you|your",
          "reports?|summary|description|claims?|word|\\d+ ?(?:of|/) ?\\d+");

  private static final String SUBJECT =
      "(?:(?:(?:all|both|each)(?: of)? )?(?:the|this|that|these|an?|my|its|all|both|each|every)"
          + "(?: \\d++)?(?: \\S++){0,2}(?: (?:of|to|for|in) (?:the |this )?\\S++)?|it|everything|tests|checks)";
  private static final String HOW = "(?:(?:now|all|also|very|well|fully|correctly|properly) )*+";
  private static final String WELL =
      "(?:right|correct|good|fine|well|ok|okay|sound|solid|clean|green|small|minimal|ready|in order"
          + "|in place|done|met|complete|achieved|satisfied|fixed|resolved|addressed|gone|handled"
          + "|covered|tested|verified|implemented|written|merged|accepted|approved|passing|working)";
  private static final String TAIL =
      "(?: (?:now|too|overall|locally|correctly|properly|to me|to go|to merge|on a clean checkout"
          + "|as (?:asked|expected|intended|described))){0,2}";

  private static final Pattern IS_WELL =
      anyOf(
          "(?:"
              + SUBJECT
              + " |\\S++ )?(?:is|are|was|were|has been|have been|looks?) "
              + HOW
              + WELL
              + TAIL,
          "(?:"
              + SUBJECT
              + " )?"
              + HOW
              + "(?:pass(?:e[sd])?|works?|holds?|succeeds?|checks out|approve[sd]|agrees?)"
              + TAIL,
          "(?:"
              + SUBJECT
              + " )?"
              + HOW
              + "(?:meets|matches|satisfies|fixe[sd]|solves|resolves|addresses|handles|accepts|covers|adds|added"
              + "|(?<=tests )cover|proves|implements|follows|does what)(?: \\S++){1,6}",
          "(?:all )?" + HOW + WELL + TAIL,
          "(?:i )?(?:approve|agree)(?: it| this| (?:the|this) (?:change|work|fix))?",
          "yes|lgtm|ship it|(?:good|nice|great) (?:work|job)|(?:my |final )?(?:verdict|result|status|decision|review)");

  private static final Pattern SHOWS_THAT =
      Pattern.compile("^" + SUBJECT + " (?:shows?|agrees?|confirms?) that ");

  /** "Let me check" is what an agent says between its tool calls, and is part of its reply. */
  private static final Pattern ACCOUNT =
      anyOf(
          "(?:i (?:have |also )?|i've )?(?:checked|verified|confirmed|tested|reviewed|ran|read|tried)(?! to | out | into | \\w+ing\\b)(?: \\S++){0,12}",
          "(?:now )?let me (?:check|run|read|review|verify|look at)(?: \\S++){1,8}");

  private static final Pattern ITEM =
      Pattern.compile("(?:the |its )?\\S++(?: (?:input|tests?|cases?))?");

  /** {@link OrdinaryProse} has put "lgtm" for the words that say that nothing was found. */
  private static final Pattern FOUND_NOTHING =
      Pattern.compile("(?:i could |(?:\\p{IsLatin}++ ){0,3})lgtm(?: \\S++| in the \\w++)?");

  private static final Pattern QUOTES_OR_WARNS =
      Pattern.compile("(?m)^>|[?？؟]|~~|\\[ ]|[\\p{So}&&[^✅✔☑✓🎉👍🟢]]|\\.\\.\\.|…|\\[\\[");
  private static final Pattern FAULT =
      Pattern.compile("\\b(?:fail|throw|defect|issue|problem|concern|flaw)");
  private static final Pattern MENDED = anyWord("fixe[sd]|resolve[sd]|addresse[sd]|gone");
  private static final Pattern CODE = Pattern.compile("`[^`\\s]{1,100}+(?: [^`\\s]{1,100}+){0,3}`");
  private static final Pattern WRAP = Pattern.compile("\\n(?=\\p{Ll})");
  private static final Pattern SENTENCE_END = Pattern.compile("[.!](?![\\p{Ll}\\d])|[;。！；\\n]");
  private static final Pattern CLAUSE_END = Pattern.compile("[,:()—–，：、]| - |\\b(?:and|so) ");
  private static final Pattern EDGES = Pattern.compile("^[^\\p{L}\\d]++|[^\\p{L}\\d]++$");
  private static final Pattern LETTER = Pattern.compile("\\p{L}");
  private static final Pattern ALL_OF_THEM = Pattern.compile("\\b(\\d++) ?(?:of|/) ?\\1\\b");

  /** A label such as "Verdict:" may lead to the marker. A longer sentence makes it a quotation. */
  private static final Pattern UNFINISHED =
      Pattern.compile("(?:[\\p{L}'’]++\\h++){3}\\p{L}++[*_]*+[:：,，、(][^\\p{L}\\d]*+$");

  private PlainApproval() {}

  static boolean is(String prose) {
    if (prose.length() > LONGEST
        || QUOTES_OR_WARNS.matcher(prose).find()
        || UNFINISHED.matcher(prose).find()
        || OrdinaryProse.namesALine(prose)
        || ReplyMarkers.opensQuote(prose)) {
      return false;
    }
    String text = WRAP.matcher(CODE.matcher(prose).replaceAll("code")).replaceAll(" ");
    return Stream.of(SENTENCE_END.split(text.replace('’', '\'').replace("*", "")))
        .allMatch(sentence -> isPlain(sentence.toLowerCase(Locale.ROOT)));
  }

  private static boolean isPlain(String sentence) {
    List<String> clauses =
        Stream.of(CLAUSE_END.split(ALL_OF_THEM.matcher(sentence).replaceAll("$1")))
            .filter(LETTER.asPredicate())
            .map(PlainApproval::trimmed)
            .toList();
    boolean account = !clauses.isEmpty() && ACCOUNT.matcher(clauses.get(0)).matches();
    return clauses.stream().allMatch(clause -> isPlain(clause, account));
  }

  private static boolean isPlain(String clause, boolean inAccount) {
    String rest = trimmed(OrdinaryProse.withoutAllClears(clause)).replace("lgtm wrong", "lgtm");
    boolean faulty = OrdinaryProse.namesAFault(rest) || FAULT.matcher(rest).find();
    if (QUALIFIES.matcher(rest.replace("i could lgtm", "")).find()
        || OrdinaryProse.hasReservation(rest)
        || (faulty && !MENDED.matcher(rest).find())) {
      return false;
    }
    return IS_WELL.matcher(SHOWS_THAT.matcher(rest).replaceFirst("")).matches()
        || ACCOUNT.matcher(rest).matches()
        || (inAccount && ITEM.matcher(rest).matches())
        || (!rest.equals(clause) && FOUND_NOTHING.matcher(rest).matches());
  }

  private static String trimmed(String clause) {
    return EDGES.matcher(clause).replaceAll("").replaceAll("\\s++", " ");
  }

  private static Pattern anyOf(String... shapes) {
    return Pattern.compile(String.join("|", shapes));
  }

  private static Pattern anyWord(String... words) {
    return Pattern.compile("\\b(?:" + String.join("|", words) + ")\\b");
  }
}
