package dev.muster.orchestration.reply.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.reply.internal.domain.ReplyMarkers.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A reply less its reasoning, and the markers that its writer gives in it. A marker is given where
 * a sentence could begin, outside quotations. Anywhere else it is only mentioned.
 */
final class MarkedReply {
  /** Markdown may have escaped its brackets and underscores. */
  static final Pattern COMPLETE = marker("{0,2}", "GROUP\\\\?_REFLECT\\\\?_COMPLETE");

  static final Pattern NEEDS_WORK = marker("{1,2}", "NEEDS\\\\?_ITERATION");
  static final Pattern BLOCKED = marker("{2}", "BLOCKED");

  /** Logs and lists of tasks have this form too, so it counts only at the start or alone. */
  private static final Pattern BLOCKED_IN_ONE_BRACKET =
      Pattern.compile("(?m)(?:\\A[\\s*_#]{0,9}+(?=\\[BLOCKED])|^(?=\\[BLOCKED]\\h*+$))\\[BLOCKED]");

  /** What models put around a marker, less all that could quote it or strike it out. */
  private static final String DRESS = " \t*_`#-–—•→\ufe0f";

  private static final Pattern SENTENCE_END =
      Pattern.compile("(?i)(?<!\\.|\\be\\.g|\\bi\\.e)[.!?。！？।؟][\"'”’)」』）]{0,3}$");
  private static final Pattern LABEL =
      Pattern.compile("(?:^|[.!?] )(?:[^\\s:：]{1,20}+ ?){1,3}+[:：]$");

  /** A marker that is the subject of a sentence, or a field that was filled in with nothing. */
  private static final Pattern NO_QUESTION =
      Pattern.compile(
          "(?:` \\p{Ll}|[*_]{0,3} (?:is|was|does|means|would|marker|not)(?:n't)?\\b)[^?]*+"
              + "|(?i:\\W*+(?:no|none|n/a)\\W*+)");

  private static final Pattern AFTER_BLOCKED = Pattern.compile("^[*_`]{0,5}+\\h*+[:：.,–—-]?[*_]*+");
  private static final int MOST_MENTIONS = 50;
  private static final int NEAR = 200;

  private final boolean endsInReasoning;
  private final List<String> lines;
  private final List<String> ownWords;

  private record Mention(int line, int start, int end) {}

  MarkedReply(String reply) {
    String said = ReasoningTags.without(reply).stripTrailing();
    endsInReasoning = ReasoningTags.closeReply(reply);
    lines =
        unfenced(ReplyLines.all(BLOCKED_IN_ONE_BRACKET.matcher(said).replaceAll("[[BLOCKED]]")));
    ownWords = ReplyLines.ownWords(String.join("\n", lines));
  }

  private static Pattern marker(String brackets, String name) {
    return Pattern.compile("(?i)(?:\\\\?\\[ ?)" + brackets + name + "(?: ?\\\\?])" + brackets);
  }

  /** A code block is dress if it holds only a marker, or if the reply is that block. */
  private static List<String> unfenced(List<String> lines) {
    List<String> plain = new ArrayList<>();
    String previous = "";
    for (int first = 0; first < lines.size(); first++) {
      int last = first;
      Optional<CodeFence> fence = CodeFence.of(lines.get(first));
      if (fence.isPresent()) {
        do {
          last++;
        } while (last < lines.size() && !fence.get().isClosedBy(lines.get(last)));
      }
      boolean dress =
          last < lines.size()
              && last > first + 1
              && (isMarker(lines.get(first + 1))
                  ? last == first + 2 && !introducesQuotation(previous)
                  : first == 0
                      && last == lines.size() - 1
                      && BLOCKED.matcher(lines.get(1)).lookingAt());
      last = Math.min(last, lines.size() - 1);
      plain.addAll(dress ? lines.subList(first + 1, last) : lines.subList(first, last + 1));
      previous = lines.get(last).isBlank() ? previous : lines.get(last);
      first = last;
    }
    return plain;
  }

  private static boolean isMarker(String line) {
    return List.of(COMPLETE, NEEDS_WORK, BLOCKED).stream()
        .anyMatch(marker -> marker.matcher(line.strip()).matches());
  }

  private static boolean introducesQuotation(String line) {
    String words = undressed(line);
    return (words.endsWith(":") || words.endsWith("："))
        && words.contains(" ")
        && !PlainApproval.is(words);
  }

  Answer verdict() {
    List<Mention> yes = mentions(COMPLETE);
    List<Mention> no = mentions(NEEDS_WORK);
    if (yes.stream().noneMatch(this::isGiven)
        && no.stream().anyMatch(one -> isGiven(one) && (closes(one) || opens(one)))) {
      return Answer.NO;
    }
    return yes.size() == 1 && no.isEmpty() && approves(yes.get(0)) ? Answer.YES : Answer.DOUBT;
  }

  private boolean approves(Mention marker) {
    String prose = String.join("\n", ownWords.subList(0, marker.line())) + "\n" + before(marker);
    return closes(marker)
        && !endsInReasoning
        && (isGiven(marker) || undressed(before(marker)).strip().indexOf(' ') < 0)
        && PlainApproval.is(
            prose.replaceFirst("[*_`]{1,5}+$", "") + after(marker).replaceAll("[*_`]", ""));
  }

  /** All that the writer says beside a {@link #BLOCKED} that it gives. */
  Optional<String> question() {
    return mentions(BLOCKED).stream()
        .filter(one -> isGiven(one) && !NO_QUESTION.matcher(after(one)).matches())
        .findFirst()
        .map(
            marker -> {
              String before = undressed(before(marker));
              String after = AFTER_BLOCKED.matcher(after(marker)).replaceFirst("").strip();
              String rest = (LABEL.matcher(near(before)).matches() ? "" : before + " ") + after;
              List<String> text = new ArrayList<>(lines);
              text.set(marker.line(), rest.strip());
              return BLOCKED.matcher(String.join("\n", text)).replaceAll("").strip();
            });
  }

  private List<Mention> mentions(Pattern marker) {
    List<Mention> found = new ArrayList<>();
    for (int line = 0; line < ownWords.size(); line++) {
      for (Matcher one = marker.matcher(ownWords.get(line)); one.find(); ) {
        found.add(new Mention(line, one.start(), one.end()));
      }
    }
    return Immutable.last(found, MOST_MENTIONS);
  }

  private boolean isGiven(Mention marker) {
    String before = undressed(before(marker));
    boolean beginsSentence =
        before.isEmpty()
            || SENTENCE_END.matcher(near(before)).find()
            || (before.length() < NEAR && LABEL.matcher(before).find());
    boolean quoted =
        ReplyMarkers.opensQuote(ReplyMarkers.around(ownWords, marker.line(), -1) + before)
            && ReplyMarkers.closesQuote(
                after(marker) + ReplyMarkers.around(ownWords, marker.line(), 1));
    return beginsSentence && !quoted;
  }

  private boolean opens(Mention marker) {
    return ownWords.subList(0, marker.line()).stream().allMatch(MarkedReply::isDress);
  }

  private boolean closes(Mention marker) {
    return isDress(after(marker).replaceAll("[.!。]", ""))
        && ownWords.subList(marker.line() + 1, ownWords.size()).stream().allMatch(String::isEmpty);
  }

  private String before(Mention marker) {
    return ownWords.get(marker.line()).substring(0, marker.start());
  }

  private String after(Mention marker) {
    return ownWords.get(marker.line()).substring(marker.end());
  }

  private static String near(String text) {
    return text.substring(Math.max(0, text.length() - NEAR));
  }

  private static boolean isDress(String text) {
    return undressed(text).isEmpty();
  }

  /** Less the dress and the emoji at its end. */
  private static String undressed(String text) {
    int end = text.length();
    while (end > 0) {
      int last = text.codePointBefore(end);
      int type = Character.getType(last);
      if (DRESS.indexOf(last) < 0 && type != Character.OTHER_SYMBOL && type != Character.FORMAT) {
        break;
      }
      end -= Character.charCount(last);
    }
    return text.substring(0, end);
  }
}
