package dev.muster.orchestration.reply.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Makes a commit message of what a member or a team reported. Text is cut and wrapped only between
 * words, so that a key stays whole for whoever masks the message afterwards.
 */
public final class CommitMessages {
  private static final int WIDTH = 72;
  private static final int BODY_LIMIT = 2000;
  private static final int MOST_LINES = 400;

  private static final Pattern MARKER =
      Pattern.compile("(?i)(\\\\?\\[){2}[A-Z_\\\\]{7,30}(\\\\?]){2}");
  private static final Pattern HEADING = Pattern.compile("#{1,6} .*|\\*\\*[^*]{1,60}\\*\\*:?");

  /** A quotation or code, a table, a rule, a tag, or a line of an assignment. */
  private static final Pattern NO_PROSE =
      Pattern.compile("[>|].*|[-=*_ ]+|</?\\w+>|@(worker:.*|end)");

  private static final Pattern ITEM = Pattern.compile("^(?:[-*+•]|\\d{1,3}[.)]) (?:\\[[ xX]] )?");
  private static final Pattern LINK =
      Pattern.compile("!?\\[([^\\[\\]]{0,200})]\\([^()\\s]{0,500}\\)");
  private static final Pattern EMPHASIS =
      Pattern.compile(
          "(?<![\\w*/`])(\\*{1,3}|~~)(?=[\\p{L}\\p{N}`])([^*]{1,300}?)(?<=\\S)\\1(?![\\w*])");
  private static final Pattern UNPRINTED = Pattern.compile("[`\\p{So}\\p{Cf}\\p{Cs}\\x{fe0f}]");
  private static final Pattern SENTENCES =
      Pattern.compile(
          "(?<=[.!?])(?<!\\b(?:e\\.g|i\\.e|vs)\\.) |(?<=[。！？])|(?<=[a-z]{2}[.:])(?=(?:I|Now|Let|Done)\\b[ '.])");

  /** An agent's text has all that it said on the way, and such a sentence tells of no change. */
  private static final Pattern SAYS_NOTHING =
      Pattern.compile(
          "(?i)\\W*+(\\S*+|.*\\?"
              + "|(?:(?:first|next|now|ok|okay|good|great|perfect)\\W++)*+"
              + "(?:i['’]ll|i will|i need|i can|i see|i['’]m|let me|let['’]s|here['’]s|here (?:is|are)|all done)\\b.*"
              + "|(?:(?:all|the|both|now|\\d+) )*+(?:tests?|checks?|task|work|build)(?: (?:now|still|is|are))*+"
              + " (?:pass\\w*|done|complete\\w*|green)\\b.*"
              + "|(?:summary|what|changes|files)(?: \\S++){0,3}:)");

  private static final Pattern LEAD_IN =
      Pattern.compile("(?i)^(?:(?:done|summary)\\W++)?(?:(?:i|we)(?:['’]ve| have)? )?");

  private CommitMessages() {}

  /**
   * A subject of at most 72 characters, and the rest of the report as plain text. It is not masked.
   *
   * @param goal gives the subject if the report tells of nothing
   */
  public static String of(String report, String goal) {
    List<String> paragraphs = paragraphs(report);
    for (int at = 0; at < paragraphs.size(); at++) {
      List<String> sentences = List.of(SENTENCES.split(withoutBullet(paragraphs.get(at)), -1));
      for (int first = 0; first < sentences.size(); first++) {
        String sentence = sentences.get(first);
        if (tellsOfWork(sentence)) {
          String said = LEAD_IN.matcher(sentence).replaceFirst("");
          boolean inBodyToo = said.length() > WIDTH || paragraphs.get(at).startsWith("- ");
          String rest =
              String.join(" ", sentences.subList(inBodyToo ? first : first + 1, sentences.size()));
          List<String> body = new ArrayList<>(paragraphs.subList(at, paragraphs.size()));
          body.set(0, paragraphs.get(at).startsWith("- ") ? "- " + rest : rest);
          return subject(said) + body(body);
        }
      }
    }
    return subject(
        paragraphs(goal).stream().findFirst().map(CommitMessages::withoutBullet).orElse(""));
  }

  /** A script without spaces has no words to count. */
  private static boolean tellsOfWork(String sentence) {
    return !SAYS_NOTHING.matcher(sentence).matches()
        || sentence.codePoints().filter(Character::isIdeographic).count() > 3;
  }

  private static String withoutBullet(String paragraph) {
    return ITEM.matcher(paragraph).replaceFirst("");
  }

  /** The writer's prose, with a paragraph or a list's item on each line. */
  private static List<String> paragraphs(String text) {
    List<String> paragraphs = new ArrayList<>();
    boolean open = false;
    for (String raw :
        Immutable.last(
            ReplyLines.ownWords(Excerpts.withoutColours(ReasoningTags.without(text))),
            MOST_LINES)) {
      String line =
          MARKER
              .matcher(within(Excerpts.line(raw, Integer.MAX_VALUE), BODY_LIMIT))
              .replaceAll("")
              .strip();
      boolean heading = HEADING.matcher(line).matches();
      boolean item = ITEM.matcher(line).find();
      String words = plain(withoutBullet(line).replaceFirst("^#{1,6} ", ""));
      // A short heading only names a section; a longer one may well say what was done.
      if (words.isEmpty()
          || NO_PROSE.matcher(line).matches()
          || (heading && words.split(" ", 5).length < 4)) {
        open = false;
        continue;
      }
      if (open && !item && !heading) {
        words = within(paragraphs.remove(paragraphs.size() - 1) + " " + words, BODY_LIMIT);
      }
      paragraphs.add(item ? "- " + words : words);
      open = !heading;
    }
    return paragraphs;
  }

  private static String plain(String line) {
    String text = EMPHASIS.matcher(LINK.matcher(line).replaceAll("$1")).replaceAll("$2");
    return Excerpts.line(UNPRINTED.matcher(text).replaceAll(""), Integer.MAX_VALUE);
  }

  private static String subject(String sentence) {
    // Git drops a line that begins with its comment character.
    String line = within(sentence.replaceAll("^[# ]+|[.:!。]$", ""), WIDTH);
    if (line.isEmpty() || line.equals("...")) {
      return "Keep the team's work\n";
    }
    // A name, or a key, keeps its case.
    return (line.matches("[a-z]+ .*")
            ? Character.toUpperCase(line.charAt(0)) + line.substring(1)
            : line)
        + "\n";
  }

  private static String body(List<String> paragraphs) {
    StringBuilder body = new StringBuilder();
    boolean inList = false;
    for (String paragraph : paragraphs) {
      boolean item = paragraph.startsWith("- ");
      if (body.length() + paragraph.length() > BODY_LIMIT) {
        break;
      }
      if (!paragraph.isBlank()) {
        body.append(item && inList ? "" : "\n")
            .append(wrapped(paragraph.strip(), item ? "\n  " : "\n"));
        inList = item;
      }
    }
    return body.toString();
  }

  private static String wrapped(String paragraph, String lineBreak) {
    StringBuilder text = new StringBuilder();
    for (String word : paragraph.split(" +", -1)) {
      boolean fits = text.length() - text.lastIndexOf("\n") + word.length() <= WIDTH;
      text.append(text.isEmpty() ? "" : fits || word.startsWith("#") ? " " : lineBreak)
          .append(word);
    }
    return text.append('\n').toString();
  }

  /** Cut before a space, or before a letter that no key has. */
  private static String within(String line, int limit) {
    if (line.length() <= limit) {
      return line;
    }
    int end = limit - 3;
    while (end > 0 && line.charAt(end) != ' ' && !Character.isIdeographic(line.charAt(end))) {
      end--;
    }
    return line.substring(0, end).replaceFirst("[,;:]$", "") + "...";
  }
}
