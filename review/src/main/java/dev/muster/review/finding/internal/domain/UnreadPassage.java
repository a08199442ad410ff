package dev.muster.review.finding.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.finding.domain.Severity;

/** Words of an answer that were not read as a finding, and may hold one. */
public record UnreadPassage(String text, Kind kind) {
  static final int LONGEST = 2_000;

  /** How much it looks like a finding. */
  public enum Kind {
    /** A row or JSON that was meant as one. */
    BROKEN,
    /**
     * Prose that names a grave severity, or a place other than in an account of what was checked.
     */
    OBJECTION,
    /** Other prose that names a place or a fault. */
    SUSPECT,
    /** Prose that says that there was no review. */
    ADMISSION,
    /** Any other prose that is not known to be harmless. */
    UNCLEAR
  }

  public UnreadPassage {
    text = Excerpts.line(text, LONGEST);
  }

  static UnreadPassage broken(String text) {
    return new UnreadPassage(text, Kind.BROKEN);
  }

  /**
   * Weighs prose.
   *
   * @param preface whether it leads up to the findings or the all-clear, as a reviewer's account of
   *     what it checked does
   */
  static UnreadPassage prose(String text, boolean preface) {
    boolean placed = ProseLocations.isNamedIn(text);
    boolean grave =
        SeverityLabels.highest(OrdinaryProse.withoutAllClears(text))
            .filter(severity -> severity.isAtLeast(Severity.HIGH))
            .isPresent();
    boolean account =
        preface
            && !SeverityLabels.mayLead(text)
            && !ProseLocations.leads(text)
            && !OrdinaryProse.namesAFault(text);
    if (grave
        || OrdinaryProse.demandsAFix(text)
        || (placed && !account && !OrdinaryProse.hasOrdinaryWording(text))) {
      return new UnreadPassage(text, Kind.OBJECTION);
    }
    if (OrdinaryProse.admitsNoReview(text)) {
      return new UnreadPassage(text, Kind.ADMISSION);
    }
    return new UnreadPassage(
        text, placed || OrdinaryProse.namesAFault(text) ? Kind.SUSPECT : Kind.UNCLEAR);
  }

  /** From a reviewer that cannot be asked, only narration is known not to. */
  boolean mayObject() {
    return isLikeAFinding() || !OrdinaryProse.isNarration(text);
  }

  boolean isLikeAFinding() {
    return kind == Kind.BROKEN || kind == Kind.OBJECTION || kind == Kind.SUSPECT;
  }
}
