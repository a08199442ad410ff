package dev.muster.review.finding.internal.domain;

import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A finding in Markdown: a heading, item or paragraph with a severity and a place, and the blocks
 * after it that belong to it.
 *
 * @param blocks how many it takes up
 */
record MarkdownFinding(Remark remark, int blocks) {
  private static final int MAX_BLOCKS = 20;
  private static final Set<String> KEYS =
      Set.of("severity", "priority", "file", "line", "problem", "title", "fix", "category");
  private static final Pattern FIELD =
      Pattern.compile("[*_]{0,2}+(\\p{L}[\\p{L} ]{1,24}+)[*_]{0,2}+:[*_]{0,2}+\\h*+(.*+)");
  private static final Pattern DETAIL =
      Pattern.compile("(?i)\\W{0,2}+(?:impact|why|evidence|example|confidence)\\b");
  private static final Pattern STRAY_PUNCTUATION =
      Pattern.compile("``|\\*{4}|\\(\\)$|^[\\h:,\\p{Pd}]++|(?<!\\h)[\\h,\\p{Pd}]{1,8}+$");
  private static final Pattern PLACE_AT_AN_END =
      Pattern.compile(
          "^[`*]{0,3}+"
              + ProseLocations.FILE
              + ":[\\d:-]++[`*]{0,3}+|(?<=\\p{Pd}\\h)`?"
              + ProseLocations.FILE
              + ":[\\d:-]++`?$");
  private static final Pattern SECOND_SENTENCE = Pattern.compile("[.!;]\\s++\\S|[。\\n].");

  /**
   * The finding that begins with the first of these, if one does.
   *
   * @param group the severity of the heading that they are under
   */
  static Optional<MarkdownFinding> at(List<MarkdownBlock> blocks, Optional<Severity> group) {
    MarkdownBlock first = blocks.get(0);
    boolean section = first.kind() == MarkdownBlock.Kind.HEADING;
    Draft draft = new Draft();
    draft.add(first);
    boolean described = !section && !isOnlyATitle(first);
    int taken = 1;
    for (; taken < Math.min(blocks.size(), MAX_BLOCKS); taken++) {
      MarkdownBlock next = blocks.get(taken);
      Optional<String> key = key(next.lines().get(0));
      boolean belongs =
          key.map(named -> !draft.fields.containsKey(named))
              .orElse(!described || next.kind() == MarkdownBlock.Kind.CODE);
      if (!belongs
          || next.kind() == MarkdownBlock.Kind.HEADING
          || SeverityLabels.leads(next.lines().get(0))
          || (key.isEmpty() && SeverityLabels.inTitle(next.lines().get(0)).isPresent())) {
        break;
      }
      described |= key.map("problem"::equals).orElse(next.kind() != MarkdownBlock.Kind.CODE);
      draft.add(next);
    }
    boolean item = first.kind() == MarkdownBlock.Kind.ITEM;
    int count = taken;
    return draft
        .remark(
            first.lines().get(0),
            group.filter(severity -> item || (section && severity.isAtLeast(Severity.HIGH))))
        .map(remark -> new MarkdownFinding(remark, count));
  }

  /** A line in bold, or with a tag such as {@code [P1]}, often stands in for a heading. */
  private static boolean isOnlyATitle(MarkdownBlock block) {
    String text = block.text();
    return block.lines().size() == 1
        && (text.startsWith("[") || (text.startsWith("**") && text.endsWith("**")))
        && SeverityLabels.inTitle(text).filter(s -> s.isAtLeast(Severity.HIGH)).isPresent()
        && !text.endsWith(".");
  }

  private static Optional<String> key(String line) {
    Matcher field = FIELD.matcher(line);
    return field.matches()
        ? Optional.of(FindingFields.key(field.group(1))).filter(KEYS::contains)
        : Optional.empty();
  }

  private static final class Draft {
    private final Map<String, String> fields = new HashMap<>();
    private final List<String> problem = new ArrayList<>();
    private final List<String> all = new ArrayList<>();
    private boolean inFix;

    void add(MarkdownBlock block) {
      inFix &= block.kind() == MarkdownBlock.Kind.CODE;
      for (String line : block.lines()) {
        all.add(line);
        Matcher field = FIELD.matcher(line);
        Optional<String> key = key(line).filter(named -> !fields.containsKey(named));
        if (key.isPresent() && field.matches()) {
          fields.put(key.get(), field.group(2));
          inFix = key.get().equals("fix");
          if (key.get().equals("problem") || key.get().equals("title")) {
            problem.add(field.group(2));
          }
        } else if (inFix) {
          fields.merge("fix", line, (before, more) -> before + " " + more);
        } else {
          problem.add(all.size() == 1 ? title(line, block) : line);
        }
      }
    }

    private static String title(String line, MarkdownBlock block) {
      String title = PLACE_AT_AN_END.matcher(SeverityLabels.withoutLeading(line)).replaceAll("");
      title = STRAY_PUNCTUATION.matcher(title.replace("**", "")).replaceAll("");
      boolean stop = block.kind() == MarkdownBlock.Kind.HEADING || line.startsWith("[");
      return stop && title.matches(".*[\\p{L}\\d)`]") ? title + "." : title;
    }

    Optional<Remark> remark(String title, Optional<Severity> group) {
      String text = String.join("\n", all);
      String said = String.join(" ", problem).strip();
      Optional<Severity> rated =
          Optional.ofNullable(fields.getOrDefault("severity", fields.get("priority")))
              .map(FindingFields::severity)
              .orElseGet(() -> SeverityLabels.inTitle(title).or(() -> group))
              .map(own -> SeverityLabels.highest(text).filter(s -> s.isAtLeast(own)).orElse(own));
      if (rated.isEmpty() || said.isEmpty() || OrdinaryProse.isOrdinary(said, Optional.empty())) {
        return Optional.empty();
      }
      return place(text, title, rated.get())
          .filter(place -> rated.get().isAtLeast(Severity.HIGH) || !mayHoldAnother(place))
          .map(
              place ->
                  new Remark(
                      rated.get(),
                      place,
                      said,
                      fields.getOrDefault("fix", "").strip(),
                      FindingFields.bare(fields.getOrDefault("category", "")),
                      0,
                      ""));
    }

    /** With no place, only "Nit: one sentence" is sure to be a finding. */
    private Optional<Location> place(String text, String title, Severity severity) {
      String file = fields.getOrDefault("file", "");
      boolean nit =
          severity == Severity.LOW
              && SeverityLabels.leads(title)
              && !SECOND_SENTENCE.matcher(text).find();
      return ProseLocations.first(file)
          .or(() -> Optional.of(FindingFields.location(file, fields.getOrDefault("line", ""))))
          .filter(place -> !place.file().isEmpty())
          .or(() -> ProseLocations.first(text))
          .or(() -> ProseLocations.firstPath(title))
          .or(() -> nit ? Optional.of(Location.NONE) : Optional.empty());
    }

    /** A lesser finding must not swallow words that object to something else. */
    private boolean mayHoldAnother(Location place) {
      boolean titled = SeverityLabels.inTitle(all.get(0)).isPresent();
      String text = String.join("\n", all);
      return OrdinaryProse.forbidsMerging(text)
          || ProseLocations.all(text).anyMatch(other -> !ProseLocations.overlap(place, other))
          || all.stream().skip(titled ? 1 : 0).anyMatch(Draft::isAnother);
    }

    private static boolean isAnother(String line) {
      return key(line).isEmpty()
          && ((ProseLocations.isNamedIn(line) && ProseLocations.first(line).isEmpty())
              || (SeverityLabels.mayLead(line) && !DETAIL.matcher(line).lookingAt()));
    }
  }
}
