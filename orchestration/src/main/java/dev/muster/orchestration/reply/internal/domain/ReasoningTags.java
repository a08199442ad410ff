package dev.muster.orchestration.reply.internal.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes out what a model thought aloud between tags. A tag in mid-sentence or in a code block is
 * only mentioned, as in a task that is about such tags.
 */
public final class ReasoningTags {
  private static final Pattern TAG =
      Pattern.compile("(?i)<(/?)(think|thinking|thought|reasoning)>");
  private static final String ENDS_A_SENTENCE = ".!?]。！？";

  private final List<String> kept = new ArrayList<>();
  private Optional<String> open = Optional.empty();
  private boolean seenAny;
  private boolean thoughtLast;

  private ReasoningTags() {}

  /** The reply less its reasoning. A tag that is never closed takes all that follows it. */
  public static String without(String reply) {
    return TAG.matcher(reply).find() ? String.join("\n", of(reply).kept) : reply;
  }

  /** Whether the writer was still thinking after the last thing that it said. */
  static boolean closeReply(String reply) {
    return TAG.matcher(reply).find() && of(reply).thoughtLast;
  }

  private static ReasoningTags of(String reply) {
    ReasoningTags reader = new ReasoningTags();
    Optional<CodeFence> fence = Optional.empty();
    for (String line : ReplyLines.all(reply)) {
      if (fence.isPresent()) {
        reader.kept.add(line);
        fence = fence.filter(code -> !code.isClosedBy(line));
      } else {
        fence = CodeFence.of(reader.read(line));
      }
    }
    return reader;
  }

  /** Keeps the part of the line that is no reasoning, and gives it back. */
  private String read(String line) {
    StringBuilder said = new StringBuilder();
    int from = 0;
    for (Matcher tag = TAG.matcher(line); tag.find(); ) {
      boolean closes = !tag.group(1).isEmpty();
      if (open.isPresent()) {
        if (closes && open.get().equalsIgnoreCase(tag.group(2))) {
          open = Optional.empty();
          from = tag.end();
        }
      } else if (beginsSentence(line, from, tag.start())) {
        if (!closes) {
          said.append(line, from, tag.start());
          open = Optional.of(tag.group(2));
          thoughtLast = true;
        } else if (!seenAny) {
          // Some models are given the opening tag in their prompt, and write only this one.
          kept.clear();
          from = tag.end();
        }
      }
      seenAny = true;
    }
    if (open.isEmpty()) {
      said.append(line, from, line.length());
      thoughtLast &= line.substring(from).isBlank();
    }
    if (open.isEmpty() || !said.isEmpty()) {
      kept.add(said.toString());
    }
    return said.toString();
  }

  private static boolean beginsSentence(String line, int from, int at) {
    int before = at;
    while (before > from && Character.isWhitespace(line.charAt(before - 1))) {
      before--;
    }
    return before == from || ENDS_A_SENTENCE.indexOf(line.charAt(before - 1)) >= 0;
  }
}
