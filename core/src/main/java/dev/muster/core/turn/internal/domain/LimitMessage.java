package dev.muster.core.turn.internal.domain;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells a program's notice of a limit from an answer that discusses one.
 *
 * <p>A notice says that an allowance is spent, when it returns, and what to do meanwhile. Its
 * phrasing and punctuation vary without end, but its words are few, so only the words are looked
 * at. An answer needs others, to say what it is about.
 */
final class LimitMessage {
  /** A few words of any kind, such as the name of a plan. */
  static final String NAME = "(?:[\\w'.-]{1,30} ){0,4}?";

  private static final String VERB = "(?:reached|exceeded|exhausted|hit|used up)";
  static final String SPENT = "(?:(?:has|have|been|was|is|now) ){0,3}" + VERB;

  /** Says that an allowance is used up, and leaves open whether it is a short one. */
  static final String STATEMENT =
      ("\\b(?:you(?:'ve| have)? " + VERB + " (?:your|the|a) " + NAME + "(?:limits?|quota|capacity)")
          + "|you(?:'re| are|'ve run| have run) out of (?:extra )?usage"
          + ("|(?:your " + NAME + ")?(?:limits?|quota|usage) (?:for " + NAME + ")?" + SPENT + ")");

  private static final Set<String> VOCABULARY =
      Set.of(
          ("a an the this your you you've you're you'll it it'll its is are be been has have was"
                  + " will can and or but so at on in for of to by after before until till then"
                  + " now about around approximately please sorry oops thanks thank patience"
                  + " error warning info notice api http usage rate limit limits quota allowance"
                  + " capacity credits access plan account organization subscription tier model"
                  + " models message messages request requests token tokens too many current"
                  + " reached exceeded exhausted hit reset resets resetting renew renews renewed"
                  + " refresh refreshes restored resume resumes available unavailable paused"
                  + " blocked regain continue try trying retry again later soon shortly wait come"
                  + " back next time local automatically today tonight tomorrow session period"
                  + " billing cycle window hourly daily weekly monthly hour hours minute minutes"
                  + " day days week month free pro max plus premium claude code ai opus sonnet"
                  + " codex gemini copilot qwen")
              .split(" ", -1));

  /** These words open a part of a sentence that may go on in any way. */
  private static final Pattern ADVICE =
      Pattern.compile(
          "\\b(?:upgrade|upgrading|visit|learn more|contact|ask your|switch|purchase|buy"
              + "|(?:try again|retry|wait|come back) (?:when|once|until|for)|(?:check|manage) your"
              + "|to (?:get|continue|keep|increase)|for (?:more|details)|review our terms"
              + "|that restricts|request id)\\b.*|(?:(?:run|use|see) )?(?:https?:/|(?<!\\S))/\\S.*");

  private static final Pattern STATED =
      Pattern.compile(STATEMENT + "(?: (?:for|on) (?:this |the |your )?[\\w-]{1,40})?");
  private static final Pattern RAW_ERROR = Pattern.compile("(?:api )?error: 4\\d\\d \\{.*\\}");
  private static final Pattern QUOTED = Pattern.compile("[\"'`“‘«>#|+-]|\\d+[.)] ");
  private static final Pattern SENTENCE_END = Pattern.compile("[.!?](?: |$)| [·∙•|–—-] ");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\d][\\p{L}\\d']*(?:-[\\d.]+)?");

  /** Stands for the words of the reset time. */
  private static final String TIME = " 0:00";

  /** {@link #STATEMENT} and {@link #RAW_ERROR} match nothing that lacks all of these. */
  private static final List<String> KEY_WORDS =
      List.of("limit", "quota", "usage", "capacity", "error");

  private LimitMessage() {}

  /**
   * Whether text may be a notice, whatever marks stand between its letters. Every turn's answer is
   * asked about, and the patterns cost more than all the rest of a turn.
   */
  static boolean hasKeyWord(String text) {
    StringBuilder letters = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char letter = Character.toLowerCase(text.charAt(i));
      if (letter >= 'a' && letter <= 'z') {
        letters.append(letter);
      }
    }
    return KEY_WORDS.stream().anyMatch(letters.toString()::contains);
  }

  /** Whether text on one line, with no marks of emphasis, is a notice and nothing else. */
  static boolean isAllOf(String text, Instant now, ZoneId zone) {
    String said =
        ResetTime.in(text, now, zone)
            .filter(time -> !text.substring(time.start(), time.end()).contains("|"))
            .map(time -> text.substring(0, time.start()) + TIME + text.substring(time.end()))
            .orElse(text)
            .toLowerCase(Locale.ROOT);
    Matcher statement = STATED.matcher(said);
    return RAW_ERROR.matcher(said).matches()
        || (!QUOTED.matcher(said).lookingAt()
            && statement.find()
            && isInVocabulary(said.substring(0, statement.start()))
            && Stream.of(SENTENCE_END.split(said.substring(statement.end()), -1))
                .allMatch(LimitMessage::belongs));
  }

  private static boolean belongs(String sentence) {
    return (sentence.startsWith("you") && sentence.endsWith(TIME))
        || isInVocabulary(ADVICE.matcher(sentence).replaceFirst(""));
  }

  /** A word with a digit is an amount, a status or a model. */
  private static boolean isInVocabulary(String text) {
    return WORD.matcher(text)
        .results()
        .allMatch(
            word ->
                VOCABULARY.contains(word.group())
                    || word.group().chars().anyMatch(Character::isDigit));
  }
}
