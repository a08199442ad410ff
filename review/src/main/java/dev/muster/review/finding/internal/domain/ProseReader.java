package dev.muster.review.finding.internal.domain;

import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.Severity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads what is left of an answer beside its rows, JSON and markers, as Markdown. Each block of it
 * is part of a finding, is ordinary, or is unread.
 */
final class ProseReader {
  private static final int LONGEST = 200_000;
  private static final Pattern LABEL =
      Pattern.compile("[^\\s(\\[]{1,16}+(?: [^\\s(\\[]{1,16}+){0,2}");
  private static final Pattern INTRODUCTION = Pattern.compile("[^.!。\\n]{1,120}+");
  private static final Pattern COLON = Pattern.compile("[:\uFF1A][*_]{0,2}$");

  /** A heading of one word. */
  private static final Pattern MAYBE_A_SEVERITY =
      Pattern.compile("(?!(?i:review|summary|analysis|check|verif))\\S++");

  /** What came of it. */
  record Result(List<Remark> remarks, List<UnreadPassage> unread) {}

  /** A block that is in no finding, and the heading over it if that may be a grave severity. */
  private record Leftover(MarkdownBlock block, Optional<String> label) {}

  private final StringBuilder text = new StringBuilder();

  /** Where in the text findings were taken out, or begin. */
  private final NavigableSet<Integer> findings = new TreeSet<>();

  private int prefaceEnd = -1;
  private int reasoningEnd;

  void add(String line) {
    if (!line.isBlank() || (text.length() > 1 && text.charAt(text.length() - 2) != '\n')) {
      text.append(line.stripTrailing()).append('\n');
    }
  }

  /** Notes that findings or an all-clear stood here. */
  void addGap(boolean hadFindings) {
    if (hadFindings) {
      findings.add(text.length());
    }
    prefaceEnd = prefaceEnd < 0 ? text.length() : prefaceEnd;
    add("");
  }

  /** Notes that all so far was reasoning. */
  void endReasoning() {
    add("");
    reasoningEnd = text.length();
    prefaceEnd = -1;
  }

  /** Reads it all, given the findings that were taken out. */
  Result read(Collection<Remark> others) {
    if (text.length() > LONGEST) {
      return new Result(
          List.of(), List.of(new UnreadPassage(text.toString(), UnreadPassage.Kind.OBJECTION)));
    }
    List<Remark> remarks = new ArrayList<>();
    List<Leftover> leftovers = new ArrayList<>();
    List<MarkdownBlock> blocks = MarkdownBlock.parse(text.toString());
    Optional<Severity> group = Optional.empty();
    int groupLevel = 0;
    Optional<String> label = Optional.empty();
    for (int at = 0; at < blocks.size(); ) {
      MarkdownBlock block = blocks.get(at);
      label = block.level() > 0 ? Optional.empty() : label;
      Optional<Severity> alone = SeverityLabels.alone(block.text());
      if (alone.isPresent() && (at + 1 < blocks.size() || !isCutOff(block))) {
        group = alone;
        label = alone.filter(severity -> severity.isAtLeast(Severity.HIGH)).map(Severity::name);
        groupLevel = block.level() > 0 ? block.level() : Integer.MAX_VALUE;
        at++;
        continue;
      }
      if (block.level() > 0 && block.level() <= groupLevel) {
        group = Optional.empty();
      }
      Optional<MarkdownFinding> finding =
          MarkdownFinding.at(blocks.subList(at, blocks.size()), group);
      if (finding.isPresent()) {
        remarks.add(finding.get().remark());
        findings.add(block.start());
      } else {
        leftovers.add(new Leftover(block, label));
        if (block.level() > 0 && MAYBE_A_SEVERITY.matcher(block.text()).matches()) {
          label = Optional.of(block.text());
        }
        // A paragraph ends a group of lesser findings, so that what follows is not lowered.
        group = group.filter(severity -> severity.isAtLeast(Severity.HIGH));
      }
      at += finding.map(MarkdownFinding::blocks).orElse(1);
    }
    Optional<Severity> worst =
        Stream.concat(others.stream(), remarks.stream())
            .map(Remark::severity)
            .max(Comparator.naturalOrder());
    return new Result(
        remarks, leftovers.stream().flatMap(leftover -> unread(leftover, worst).stream()).toList());
  }

  /** A severity that is the answer's last word is the start of a finding. */
  private boolean isCutOff(MarkdownBlock block) {
    return block.level() == 0 && findings.ceiling(block.end()) == null;
  }

  private Optional<UnreadPassage> unread(Leftover leftover, Optional<Severity> worst) {
    MarkdownBlock block = leftover.block();
    if (isTitle(block, worst) || OrdinaryProse.isOrdinary(block.text(), worst)) {
      return Optional.empty();
    }
    String words = leftover.label().map(label -> label + ": ").orElse("") + block.text();
    return Optional.of(
            UnreadPassage.prose(words, block.start() < prefaceEnd && leftover.label().isEmpty()))
        .filter(passage -> block.start() >= reasoningEnd || passage.isLikeAFinding());
  }

  /** A few words that head something, or one sentence that leads to a finding. */
  private boolean isTitle(MarkdownBlock block, Optional<Severity> worst) {
    String words = block.text();
    Integer next = findings.ceiling(block.end());
    boolean introduces =
        next != null
            && next - block.end() < 100
            && text.substring(block.end(), next).replaceAll("```\\w*+", "").isBlank()
            && INTRODUCTION.matcher(words).matches();
    boolean marked = block.level() > 0 || COLON.matcher(words).find();
    boolean few = LABEL.matcher(words).matches();
    return (marked ? introduces || few : introduces && few && block.start() == 0)
        && OrdinaryProse.isTitle(words, worst);
  }
}
