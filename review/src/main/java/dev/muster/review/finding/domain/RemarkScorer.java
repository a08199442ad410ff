package dev.muster.review.finding.domain;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Weighs what speaks for two remarks being one problem: their wording, their fixes, the code that
 * they name, and how far apart they are.
 *
 * <p>Specialists give one bug by different consequences, but put it on one line and ask for one
 * fix. So on one line the fixes weigh as much as the wording. Elsewhere they can only lower a
 * score, since one fix fits many bugs. Two bugs of a kind are worded more alike than two reports of
 * one bug, so a {@linkplain RemarkTerms#problemsContrast contrast} outweighs any wording, unless
 * the place and the fixes show it to be one word for another.
 */
final class RemarkScorer {
  static final int NEAR_LINES = 15;
  private static final int FAR_LINES = 60;
  private static final double SAME_LINE = 1.3;
  private static final double NEXT_LINE = 1.15;
  private static final double NOT_NEAR = 0.6;
  private static final double FIXES_AGREE = 0.4;

  /** Fixes that share this many terms are about one piece of code. */
  private static final int SPECIFIC_FIX = 4;

  private final Similarity.Scores wording;
  private final double threshold;
  private final List<RemarkTerms> terms;

  /** The other methods take places in this list. */
  RemarkScorer(List<Remark> remarks, Similarity similarity) {
    threshold = similarity.threshold();
    if (!(threshold > 0 && threshold <= 1)) {
      throw new IllegalArgumentException(
          "its threshold is " + threshold + "; it must be above 0 and at most 1");
    }
    wording = similarity.among(remarks.stream().map(Remark::problem).toList());
    terms =
        remarks.stream().map(remark -> new RemarkTerms(remark.problem(), remark.fix())).toList();
  }

  /** The least score at which two remarks are one problem. */
  double threshold() {
    return threshold;
  }

  /** How alike the problems alone are, from 0. */
  double wording(int i, int j) {
    double score = wording.between(i, j);
    return score > 0 ? score : 0;
  }

  /** Whether the first says something more than the second. */
  boolean addsAClause(int i, int j) {
    return terms.get(i).addsAClauseTo(terms.get(j));
  }

  boolean contrast(int i, int j, OptionalInt gap) {
    return terms.get(i).problemsContrast(terms.get(j), gap.orElse(0) == 0 ? 2 : 3);
  }

  /**
   * From 0 to 1; negative if they are too far apart to be one.
   *
   * @param gap as {@link Location#linesTo} gives it
   */
  double score(int i, int j, OptionalInt gap) {
    if (gap.orElse(0) > FAR_LINES) {
      return -1;
    }
    boolean sameLine = gap.orElse(-1) == 0;
    double closeness = gap.isEmpty() ? 1 : closeness(gap.getAsInt());
    double words = wording(i, j);
    if (!sameLine && words * closeness < threshold / 2) {
      return words * closeness;
    }
    Optional<RemarkTerms.FixOverlap> fixes = terms.get(i).fixes(terms.get(j));
    // A fix's score is on the scale of the built-in similarity, which may not be the one in use.
    double fixScore =
        fixes.map(both -> both.score() * threshold / WordSimilarity.THRESHOLD).orElse(words);
    double score = closeness * (words + (sameLine ? fixScore : Math.min(fixScore, words))) / 2;
    boolean different =
        score >= threshold / 2 && contrast(i, j, gap) && !onlyReworded(i, j, gap, fixes);
    return different ? 0 : Math.min(1, score);
  }

  private boolean onlyReworded(
      int i, int j, OptionalInt gap, Optional<RemarkTerms.FixOverlap> fixes) {
    if (gap.isEmpty() && fixes.isEmpty()) {
      return true;
    }
    int lines = gap.orElse(0);
    return !terms.get(i).namesOtherCode(terms.get(j))
        && fixes
            .map(both -> agree(i, j, both) && (lines <= 1 || both.shared() >= SPECIFIC_FIX))
            .orElse(lines == 0);
  }

  private boolean agree(int i, int j, RemarkTerms.FixOverlap fixes) {
    return fixes.score() >= FIXES_AGREE && !terms.get(i).fixesContrast(terms.get(j));
  }

  private static double closeness(int gap) {
    return gap == 0 ? SAME_LINE : gap == 1 ? NEXT_LINE : gap <= NEAR_LINES ? 1 : NOT_NEAR;
  }
}
