package dev.muster.review.finding.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Makes one report of reviewers' results, as a pure function: the same results in any order give
 * the same report, and only those that are ok give findings. Immutable and thread-safe.
 */
public final class ReviewAggregator {
  private final VerdictRules rules;
  private final Similarity similarity;
  private final Optional<ParsedDiff> diff;
  private final Set<String> excluded;
  private final Set<String> opaque;
  private final List<Finding.Known> earlier;
  private final List<Finding.Known> dismissed;
  private final List<String> given;
  private final Optional<String> commit;

  private ReviewAggregator(Builder builder) {
    List<FileDiff> files = builder.diff.map(ParsedDiff::files).orElse(List.of());
    excluded =
        builder.excluded.orElseGet(() -> paths(files, file -> file.needsNoText(file.path())));
    opaque = paths(files, FileDiff::isOpaque);
    Optional<String> allExcluded =
        Optional.of("every changed file is excluded, so nothing was reviewed")
            .filter(any -> !files.isEmpty() && excluded.containsAll(paths(files, file -> true)));
    rules =
        new VerdictRules(builder.failOn, builder.quorum, builder.unfinished.or(() -> allExcluded));
    similarity = builder.similarity;
    diff = builder.diff;
    earlier = builder.earlier;
    dismissed = builder.dismissed;
    given = List.copyOf(builder.notices);
    commit = builder.commit;
  }

  private static Set<String> paths(List<FileDiff> files, Predicate<FileDiff> which) {
    return Set.copyOf(files.stream().filter(which).map(FileDiff::path).toList());
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Checks that a panel of these names could reach a verdict.
   *
   * @throws IllegalArgumentException if two differ only in letter case or not at all, or there are
   *     fewer than the quorum
   */
  public void check(List<String> reviewers) {
    Set<String> seen = new HashSet<>();
    for (String name : reviewers) {
      if (!seen.add(Names.key(name))) {
        throw new IllegalArgumentException(
            "two reviewers are named '" + name + "'; give each a name of its own");
      }
    }
    rules.check(reviewers.size());
  }

  /** Throws {@link IllegalArgumentException} as {@link #check} does. */
  public ReviewReport aggregate(Collection<ReviewerResult> results) {
    List<ReviewerResult> reviewers =
        results.stream().sorted(Comparator.comparing(ReviewerResult::name)).toList();
    check(reviewers.stream().map(ReviewerResult::name).toList());
    List<ReviewerResult> ok =
        reviewers.stream().filter(reviewer -> reviewer.status() == ReviewerStatus.OK).toList();
    List<String> notices = new ArrayList<>(given);
    notices.addAll(VerdictRules.notices(reviewers));
    ComparedFindings merged;
    try {
      merged = merge(ok, similarity);
    } catch (RuntimeException e) {
      notices.add(
          "findings were merged by their words, since the similarity failed: "
              + Excerpts.line(e.toString(), 200));
      merged = merge(ok, Similarity.words());
    }
    return report(reviewers, ok, merged, List.copyOf(notices));
  }

  private ComparedFindings merge(List<ReviewerResult> ok, Similarity by) {
    LineTracker lines = new LineTracker(diff);
    List<FindingValue> findings = new RemarkMerger(diff, lines).findings(ok, by);
    return ComparedFindings.of(
        DismissalMatcher.mark(findings, dismissed, lines), earlier, lines, by);
  }

  private ReviewReport report(
      List<ReviewerResult> reviewers,
      List<ReviewerResult> ok,
      ComparedFindings merged,
      List<String> notices) {
    List<String> changed = diff.stream().flatMap(known -> known.paths().stream()).toList();
    Set<String> covered = new HashSet<>();
    ok.forEach(
        reviewer ->
            covered.addAll(
                reviewer.coverage().map(ReviewerResult.Coverage::reviewed).orElse(changed)));
    covered.removeAll(excluded);
    covered.removeAll(opaque);
    List<String> unreviewed =
        changed.stream()
            .filter(path -> !covered.contains(path) && !excluded.contains(path))
            .toList();
    boolean heardEnough = rules.heardEnough(reviewers);
    Predicate<Finding.Known> lookedFor =
        known ->
            heardEnough
                && (known.file().isEmpty()
                    ? unreviewed.isEmpty()
                    : covered.contains(known.file())
                        || diff.flatMap(all -> all.file(known.file())).isEmpty());
    List<Finding> findings = merged.findings();
    VerdictRules.Decision decision = rules.decide(reviewers, findings, unreviewed);
    // Only a verdict that dismissing a finding could change is ever decided again.
    boolean blocked = decision.verdict() == Verdict.CHANGES_REQUESTED;
    return new ReviewReportValue(
        decision.verdict(),
        decision.reason(),
        rules.failOn(),
        reviewers,
        findings,
        changed.stream().filter(covered::contains).toList(),
        unreviewed,
        changed.stream().filter(excluded::contains).toList(),
        merged.gone().stream().filter(lookedFor).toList(),
        merged.gone().stream().filter(lookedFor.negate()).toList(),
        notices,
        commit,
        diff.map(known -> AddedLines.of(known, findings)),
        rules.quorum().stream().boxed().findAny().filter(any -> blocked),
        rules.unfinished().filter(any -> blocked));
  }

  /** Builds an aggregator. Not thread-safe. */
  public static final class Builder {
    private Severity failOn = Severity.HIGH;
    private OptionalInt quorum = OptionalInt.empty();
    private Similarity similarity = Similarity.words();
    private Optional<ParsedDiff> diff = Optional.empty();
    private Optional<Set<String>> excluded = Optional.empty();
    private List<Finding.Known> earlier = List.of();
    private List<Finding.Known> dismissed = List.of();
    private Optional<String> unfinished = Optional.empty();
    private Optional<String> commit = Optional.empty();

    private final List<String> notices = new ArrayList<>();

    private Builder() {}

    /** The least severity that requests changes; by default {@code HIGH}. */
    public Builder failOn(Severity severity) {
      failOn = requireNonNull(severity, "severity");
      return this;
    }

    /**
     * How many reviewers must be ok for approval; by default all. One is enough to request changes.
     */
    public Builder quorum(int reviewers) {
      quorum = OptionalInt.of(Preconditions.atLeast(1, "the quorum", reviewers));
      return this;
    }

    /** By default {@link Similarity#words()}. */
    public Builder similarity(Similarity similarity) {
      this.similarity = requireNonNull(similarity, "similarity");
      return this;
    }

    /** The change that was reviewed. Without it, no finding is anchored and no file is listed. */
    public Builder diff(Diff diff) {
      this.diff = Optional.of(ParsedDiff.of(diff));
      return this;
    }

    /** The full id of the change's last commit, which GitHub's review is then tied to. */
    public Builder commit(String id) {
      if (!id.matches("\\p{XDigit}{40}|\\p{XDigit}{64}")) {
        throw new IllegalArgumentException(
            "'" + Excerpts.line(id, 80) + "' is not the full id of a commit");
      }
      commit = Optional.of(id);
      return this;
    }

    /**
     * The diff's files that need no review; by default pictures and the like, and deleted binary
     * files.
     */
    public Builder excluded(Collection<String> paths) {
      excluded = Optional.of(Set.copyOf(paths));
      return this;
    }

    /** An earlier review's findings, to tell new, standing and fixed ones; by default none. */
    public Builder earlier(List<Finding.Known> findings) {
      earlier = List.copyOf(findings);
      return this;
    }

    /**
     * Earlier findings that no longer count; by default none. One that is reported again, at its
     * place and no more severe, stays in the report as {@link Finding#dismissed} and has no say in
     * the verdict. Where there is doubt that it is the same, it counts.
     */
    public Builder dismissed(List<Finding.Known> findings) {
      dismissed = List.copyOf(findings);
      return this;
    }

    /** Says why the review did not run its course. It then cannot approve. */
    public Builder unfinished(String reason) {
      unfinished = Optional.of(Preconditions.notBlank("the reason", reason));
      return this;
    }

    /** Adds to what the report tells its reader beside the verdict. */
    public Builder notice(String notice) {
      notices.add(Preconditions.notBlank("the notice", notice));
      return this;
    }

    public ReviewAggregator build() {
      return new ReviewAggregator(this);
    }
  }
}
