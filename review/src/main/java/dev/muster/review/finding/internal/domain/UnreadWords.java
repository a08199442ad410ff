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
 * @param blocking what prevents approval, unless it is a row whose severity is below the gate
 * @param asides what does not
 */
public record UnreadWords(List<String> blocking, List<String> asides) {
  public static final UnreadWords NONE = new UnreadWords(List.of(), List.of());

  /** A severity in its own field, of a row or of one whole object. */
  private static final Pattern RATED =
      Pattern.compile(
          "(?:\\|?\\h*+#?\\d{1,5}\\h*+\\||\\|)?([^|:]{1,20}+)\\|.*+|\\{[^{}]*?\"severity\": ?\"(\\w++)\"[^{}]*+\\}");

  public UnreadWords {
    blocking = blocking.stream().distinct().limit(ParsedAnswer.MAX_UNREAD).toList();
    asides = asides.stream().distinct().limit(ParsedAnswer.MAX_UNREAD).toList();
  }

  /** Of a last answer, about which nobody will be asked. */
  public static UnreadWords of(ParsedAnswer answer) {
    return answer.kind() == ParsedAnswer.Kind.READABLE
        ? split(answer.unread(), passage -> true)
        : ofFailure(answer);
  }

  /** Of an answer whose reviewer failed. All but narration prevents approval. */
  public static UnreadWords ofFailure(ParsedAnswer answer) {
    return ofRemarks(answer.remarks()).plus(split(answer.unread(), UnreadPassage::mayObject));
  }

  /** Of findings that do not count, the worst first. */
  public static UnreadWords ofRemarks(List<Remark> remarks) {
    return new UnreadWords(
        remarks.stream()
            .sorted(Comparator.comparing(Remark::severity).reversed())
            .map(
                remark ->
                    Excerpts.line(
                        remark.severity() + "|" + remark.location() + "|" + remark.problem(),
                        UnreadPassage.LONGEST))
            .toList(),
        List.of());
  }

  /**
   * Of a draft's passages, once its reviewer has answered again. It may clear up what was unclear,
   * but cannot take back an objection: that prevents approval unless a finding now makes it.
   */
  public static UnreadWords after(ParsedAnswer draft, ParsedAnswer answer) {
    List<Remark> added = answer.remarksNotIn(draft);
    List<String> blocking = new ArrayList<>();
    List<String> asides = new ArrayList<>();
    for (UnreadPassage passage : draft.unread()) {
      boolean doubt =
          passage.kind() == UnreadPassage.Kind.SUSPECT
              || passage.kind() == UnreadPassage.Kind.UNCLEAR;
      if (!doubt && !isRestated(passage, answer.remarks(), added)) {
        blocking.add(passage.text());
      } else if (passage.kind() != UnreadPassage.Kind.BROKEN) {
        asides.add(passage.text());
      }
    }
    return new UnreadWords(blocking, asides);
  }

  /** Whether a finding this grave may be among them. Prose may have any severity. */
  public static boolean mayReach(List<String> blocking, Severity gate) {
    return blocking.size() >= ParsedAnswer.MAX_UNREAD
        || blocking.stream()
            .anyMatch(
                text ->
                    rated(text).map(severity -> severity.isAtLeast(gate)).orElse(true)
                        || SeverityLabels.highest(text).filter(s -> s.isAtLeast(gate)).isPresent());
  }

  public UnreadWords plus(UnreadWords more) {
    return new UnreadWords(
        Stream.concat(blocking.stream(), more.blocking.stream()).toList(),
        Stream.concat(asides.stream(), more.asides.stream()).toList());
  }

  private static boolean isRestated(
      UnreadPassage passage, List<Remark> remarks, List<Remark> added) {
    String text = passage.text();
    Severity least =
        Stream.concat(rated(text).stream(), SeverityLabels.highest(text).stream())
            .max(Comparator.naturalOrder())
            .orElse(Severity.LOW);
    // With a label of its own, it was no comment on a finding that the draft already had.
    boolean labelled = passage.kind() == UnreadPassage.Kind.BROKEN || SeverityLabels.mayLead(text);
    Optional<Location> place = ProseLocations.first(text);
    boolean whole = ProseLocations.all(text).skip(1).allMatch(at -> isAmong(at, remarks));
    Stream<Remark> onItsLine =
        (labelled ? added : remarks)
            .stream()
                .filter(remark -> whole)
                .filter(
                    remark ->
                        place
                            .map(at -> ProseLocations.overlap(at, remark.location()))
                            .orElseGet(() -> ProseLocations.hasLineOf(text, remark.location())));
    Stream<Remark> graveInItsFile =
        added.stream()
            .filter(remark -> remark.severity().isAtLeast(Severity.HIGH))
            .filter(
                remark ->
                    place.map(at -> ProseLocations.inOneFile(at, remark.location())).orElse(true));
    return passage.kind() != UnreadPassage.Kind.ADMISSION
        && Stream.concat(onItsLine, graveInItsFile)
            .anyMatch(remark -> remark.severity().isAtLeast(least));
  }

  /** Whether a finding is at this place, or speaks of it. */
  private static boolean isAmong(Location place, List<Remark> remarks) {
    return remarks.stream()
        .anyMatch(
            remark ->
                ProseLocations.overlap(place, remark.location())
                    || ProseLocations.hasLineOf(remark.problem() + " " + remark.fix(), place));
  }

  private static Optional<Severity> rated(String text) {
    Matcher rated = RATED.matcher(text);
    return rated.matches()
        ? FindingFields.severity(rated.group(1) != null ? rated.group(1) : rated.group(2))
        : Optional.empty();
  }

  private static UnreadWords split(List<UnreadPassage> passages, Predicate<UnreadPassage> blocks) {
    return new UnreadWords(
        passages.stream().filter(blocks).map(UnreadPassage::text).toList(),
        passages.stream().filter(blocks.negate()).map(UnreadPassage::text).toList());
  }
}
