package dev.muster.review.finding.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.Severity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a reviewer said that is not among its findings. The user is shown all of it.
 *
 * @param standing what prevents approval, unless it is a row whose severity is below the gate
 * @param asides what does not
 */
public record Unread(List<String> standing, List<String> asides) {
  public static final Unread NONE = new Unread(List.of(), List.of());

  /** A severity in its own field, of a row or of one whole object. */
  private static final Pattern RATED =
      Pattern.compile(
          "(?:\\|?\\h*+#?\\d{1,5}\\h*+\\||\\|)?([^|:]{1,20}+)\\|.*+|\\{[^{}]*?\"severity\": ?\"(\\w++)\"[^{}]*+\\}");

  public Unread {
    standing = standing.stream().distinct().limit(Reading.MAX_UNREAD).toList();
    asides = asides.stream().distinct().limit(Reading.MAX_UNREAD).toList();
  }

  /** Of a last answer, about which nobody will be asked. */
  public static Unread of(Reading answer) {
    return answer.kind() == Reading.Kind.READABLE
        ? split(answer.unread(), passage -> true)
        : ofFailure(answer);
  }

  /** Of an answer whose reviewer failed. All stands but narration. */
  public static Unread ofFailure(Reading answer) {
    return ofRemarks(answer.remarks()).plus(split(answer.unread(), Passage::mayObject));
  }

  /** Of findings that do not count, the worst first. */
  public static Unread ofRemarks(List<Remark> remarks) {
    return new Unread(
        remarks.stream()
            .sorted(Comparator.comparing(Remark::severity).reversed())
            .map(
                remark ->
                    Excerpts.line(
                        remark.severity() + "|" + remark.location() + "|" + remark.problem(),
                        Passage.LONGEST))
            .toList(),
        List.of());
  }

  /**
   * Of a draft's passages, once its reviewer has answered again. It may clear up what was unclear,
   * but cannot take back an objection: that stands unless a finding now makes it.
   */
  public static Unread after(Reading draft, Reading answer) {
    List<Remark> added = answer.remarksNotIn(draft);
    List<String> standing = new ArrayList<>();
    List<String> asides = new ArrayList<>();
    for (Passage passage : draft.unread()) {
      boolean doubt =
          passage.kind() == Passage.Kind.SUSPECT || passage.kind() == Passage.Kind.UNCLEAR;
      if (!doubt && !isRestated(passage, answer.remarks(), added)) {
        standing.add(passage.text());
      } else if (passage.kind() != Passage.Kind.BROKEN) {
        asides.add(passage.text());
      }
    }
    return new Unread(standing, asides);
  }

  /** Whether a finding this grave may be among them. Prose may have any severity. */
  public static boolean mayReach(List<String> standing, Severity gate) {
    return standing.size() >= Reading.MAX_UNREAD
        || standing.stream()
            .anyMatch(
                text ->
                    rated(text).map(severity -> severity.isAtLeast(gate)).orElse(true)
                        || SeverityLabels.highest(text).filter(s -> s.isAtLeast(gate)).isPresent());
  }

  public Unread plus(Unread more) {
    return new Unread(
        Stream.concat(standing.stream(), more.standing.stream()).toList(),
        Stream.concat(asides.stream(), more.asides.stream()).toList());
  }

  private static boolean isRestated(Passage passage, List<Remark> remarks, List<Remark> added) {
    String text = passage.text();
    Severity least =
        Stream.concat(rated(text).stream(), SeverityLabels.highest(text).stream())
            .max(Comparator.naturalOrder())
            .orElse(Severity.LOW);
    // With a label of its own, it was no comment on a finding that the draft already had.
    boolean labelled = passage.kind() == Passage.Kind.BROKEN || SeverityLabels.mayLead(text);
    Optional<Location> place = Places.first(text);
    boolean whole = Places.all(text).skip(1).allMatch(at -> isAmong(at, remarks));
    Stream<Remark> onItsLine =
        (labelled ? added : remarks)
            .stream()
                .filter(remark -> whole)
                .filter(
                    remark ->
                        place
                            .map(at -> Places.overlap(at, remark.location()))
                            .orElseGet(() -> Places.hasLineOf(text, remark.location())));
    Stream<Remark> graveInItsFile =
        added.stream()
            .filter(remark -> remark.severity().isAtLeast(Severity.HIGH))
            .filter(
                remark -> place.map(at -> Places.inOneFile(at, remark.location())).orElse(true));
    return passage.kind() != Passage.Kind.ADMISSION
        && Stream.concat(onItsLine, graveInItsFile)
            .anyMatch(remark -> remark.severity().isAtLeast(least));
  }

  /** Whether a finding is at this place, or speaks of it. */
  private static boolean isAmong(Location place, List<Remark> remarks) {
    return remarks.stream()
        .anyMatch(
            remark ->
                Places.overlap(place, remark.location())
                    || Places.hasLineOf(remark.problem() + " " + remark.fix(), place));
  }

  private static Optional<Severity> rated(String text) {
    Matcher rated = RATED.matcher(text);
    return rated.matches()
        ? Fields.severity(rated.group(1) != null ? rated.group(1) : rated.group(2))
        : Optional.empty();
  }

  private static Unread split(List<Passage> passages, Predicate<Passage> stands) {
    return new Unread(
        passages.stream().filter(stands).map(Passage::text).toList(),
        passages.stream().filter(stands.negate()).map(Passage::text).toList());
  }
}
