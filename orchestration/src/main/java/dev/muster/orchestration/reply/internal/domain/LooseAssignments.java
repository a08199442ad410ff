package dev.muster.orchestration.reply.internal.domain;

import dev.muster.core.text.internal.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the assignments that miss the format, but leave no doubt about whom they are for. */
final class LooseAssignments {
  private static final Pattern GLUED =
      Pattern.compile(
          "(?i)(?:(?<=[.!?:。！？：]|@end)()|(?<=[\\p{L}\\d)])|(?<=[.!?:。！？：]\\h))(?=(?:\\*\\*)?@worker[:：])");
  private static final Pattern AT_NAME =
      Pattern.compile(
          "\\h*+(?:(?:#{1,6}+|[-*+•]\\h|\\d{1,3}+[.)])\\h*+){0,2}+([*_`]{0,3}+)@(?=\\S)");
  private static final Pattern HEADING =
      Pattern.compile(
          " {0,3}+(#{1,6}+)\\h++(?:\\d{1,3}+[.)]\\h++)?(.++)|(\\*\\*[^*]++\\*\\*:?)\\h*+");
  private static final Pattern MARKUP = Pattern.compile("^[*_`]++|[*_`:：#\\h]{1,9}+$");

  /** A line in bold stands below every heading. */
  private static final int BOLD = 7;

  private static final int MOST_GLUED = 20;

  private final List<String> lines;
  private final PlanReader plan;

  private record Heading(int level, String name) {}

  LooseAssignments(List<String> lines, PlanReader plan) {
    this.lines = lines;
    this.plan = plan;
  }

  /**
   * The lines, with each header that has lost its line break on a line of its own. One that a
   * sentence could go on from is a header only if it names a worker and ends the line.
   */
  List<String> unglued() {
    List<String> split = new ArrayList<>();
    for (String line : lines) {
      int from = 0;
      Matcher glued = GLUED.matcher(line);
      for (int tries = 0; tries < MOST_GLUED && glued.find(); tries++) {
        String before = line.substring(from, glued.start());
        if (before.codePoints().anyMatch(Character::isLetter)
            && !ReplyMarkers.opensQuote(before)
            && (glued.group(1) != null || isBareHeader(line.substring(glued.start())))) {
          split.add(before);
          from = glued.start();
        }
      }
      split.add(line.substring(from));
    }
    return split;
  }

  private boolean isBareHeader(String text) {
    return !text.stripTrailing().endsWith(".")
        && AssignmentHeader.of(text, plan::isWorker)
            .filter(header -> plan.isWorker(header.name()) && header.task().isEmpty())
            .isPresent();
  }

  /** Reads lines that are outside every block. Headings count only if nothing else assigns work. */
  void read() {
    List<String> own = ReplyLines.ownWords(String.join("\n", lines));
    Set<String> withBlock = plan.assigned();
    boolean mentioned = false;
    for (int i = 0; i < own.size(); i++) {
      Optional<AssignmentHeader> header = atName(own.get(i));
      if (header.isPresent()) {
        int end = i + 1;
        while (end < own.size()
            && !header.get().closed()
            && !AssignmentHeader.isEnd(own.get(end))
            && atName(own.get(end)).filter(next -> plan.isWorker(next.name())).isEmpty()) {
          end++;
        }
        boolean ended = end < own.size() && AssignmentHeader.isEnd(own.get(end));
        String name = header.get().name();
        if (plan.isWorker(name) ? !withBlock.contains(Names.key(name)) : ended) {
          plan.assign(name, header.get().task() + "\n" + text(i + 1, end));
        }
        i = ended ? end : end - 1;
      } else if (AssignmentHeader.isEnd(own.get(i)) && mentioned) {
        plan.problem("a block's header is in the middle of a line");
      } else {
        mentioned |= own.get(i).contains("@worker:");
      }
    }
    if (plan.isUntried()) {
      readHeadings(own);
    }
  }

  /** A name that a sentence goes on from, as in "@dev will do it", begins no task. */
  private Optional<AssignmentHeader> atName(String line) {
    Matcher at = AT_NAME.matcher(line);
    if (!at.lookingAt() || AssignmentHeader.isEnd(line)) {
      return Optional.empty();
    }
    String rest = line.substring(at.end());
    return AssignmentHeader.of(at.group(1) + "@worker:" + rest, plan::isWorker)
        .filter(
            header ->
                header.task().isEmpty()
                    || rest.substring(rest.indexOf(header.name()) + header.name().length())
                        .matches("(?s)[*_`]{0,3}+\\h?[:：—–-].*+"));
  }

  private void readHeadings(List<String> own) {
    List<Optional<Heading>> headings = own.stream().map(LooseAssignments::heading).toList();
    Optional<Integer> level =
        headings.stream()
            .flatMap(Optional::stream)
            .filter(heading -> plan.isWorker(heading.name()))
            .map(Heading::level)
            .findFirst();
    for (int i = 0; level.isPresent() && i < own.size(); i++) {
      if (headings.get(i).filter(heading -> beginsTask(heading, level.get())).isPresent()) {
        int end = i + 1;
        while (end < own.size()
            && !AssignmentHeader.isEnd(own.get(end))
            && headings
                .get(end)
                .filter(next -> beginsTask(next, level.get()) || next.level() < level.get())
                .isEmpty()) {
          end++;
        }
        plan.assign(headings.get(i).orElseThrow().name(), text(i + 1, end));
      }
    }
  }

  /** A heading beside the workers' may be meant for a worker too, so the planner is told of it. */
  private boolean beginsTask(Heading heading, int level) {
    return plan.isWorker(heading.name()) || (heading.level() == level && level != BOLD);
  }

  private static Optional<Heading> heading(String line) {
    Matcher heading = HEADING.matcher(line);
    if (!heading.matches()) {
      return Optional.empty();
    }
    boolean bold = heading.group(1) == null;
    return Optional.of(
        new Heading(
            bold ? BOLD : heading.group(1).length(),
            MARKUP.matcher(heading.group(bold ? 3 : 2)).replaceAll("")));
  }

  private String text(int from, int to) {
    return String.join("\n", lines.subList(from, to));
  }
}
