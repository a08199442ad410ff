package dev.muster.review;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.review.change.internal.ReviewInputFiles;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.Severity;
import dev.muster.review.finding.domain.Similarity;
import dev.muster.review.panel.domain.ReviewLimits;
import dev.muster.review.panel.internal.PromptFolder;
import dev.muster.review.panel.internal.ReviewRequest;
import dev.muster.review.panel.internal.domain.FileExclusions;
import dev.muster.review.panel.internal.domain.PathPattern;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** Who reviews, what they are told, and what passes. Immutable, and good for many reviews. */
public final class ReviewOptions {
  private static final int MAX_REVIEWERS = 64;

  /** A copy that nobody else has, and that is never changed. */
  private final Builder settings;

  private ReviewOptions(Builder builder) {
    settings = builder.copy();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** A builder that starts from these options, as for a second review with another scope. */
  public Builder toBuilder() {
    return settings.copy();
  }

  ReviewRequest request(Change change) {
    return new ReviewRequest(
        change::resolve,
        settings.reviewers.stream().map(Reviewer::setup).toList(),
        settings.limits,
        settings.sessionLimits,
        new FileExclusions(settings.excluded, settings.included),
        settings.prompts,
        settings.scope,
        settings.guidelines,
        settings::aggregator);
  }

  /** Builds options. Not thread-safe. */
  public static final class Builder {
    private final List<Reviewer> reviewers = new ArrayList<>();
    private final List<PathPattern> excluded = new ArrayList<>();
    private final List<PathPattern> included = new ArrayList<>();
    private final List<Supplier<String>> guidelines = new ArrayList<>();
    private Severity failOn = Severity.HIGH;
    private OptionalInt quorum = OptionalInt.empty();
    private Similarity similarity = Similarity.words();
    private List<Finding.Known> earlier = List.of();
    private List<Finding.Known> dismissed = List.of();
    private ReviewLimits limits = ReviewLimits.defaults();
    private SessionLimits sessionLimits = SessionLimits.defaults();
    private Optional<Path> prompts = Optional.empty();
    private String scope = "";

    private Builder() {}

    /** Adds a reviewer. They start in this order. */
    public Builder reviewer(Reviewer reviewer) {
      reviewers.add(requireNonNull(reviewer, "reviewer"));
      return this;
    }

    /** As {@link ReviewAggregator.Builder#failOn}. */
    public Builder failOn(Severity severity) {
      failOn = requireNonNull(severity, "severity");
      return this;
    }

    /**
     * How many reviewers must be {@code ok} for approval; by default all. With fewer, a panel can
     * approve though the others failed, unless one of those had said something that may trip the
     * gate. Its report is then {@code partial}.
     */
    public Builder quorum(int reviewers) {
      quorum = OptionalInt.of(reviewers);
      return this;
    }

    /**
     * As {@link ReviewAggregator.Builder#similarity}. After two minutes, words are used in its
     * place.
     */
    public Builder similarity(Similarity similarity) {
      this.similarity = requireNonNull(similarity, "similarity");
      return this;
    }

    /** As {@link ReviewAggregator.Builder#earlier}. Reviewers are not shown them. */
    public Builder earlier(List<Finding.Known> findings) {
      earlier = List.copyOf(findings);
      return this;
    }

    /** As {@link ReviewAggregator.Builder#dismissed}. Reviewers are not shown them. */
    public Builder dismissed(List<Finding.Known> findings) {
      dismissed = List.copyOf(findings);
      return this;
    }

    public Builder limits(ReviewLimits limits) {
      this.limits = requireNonNull(limits, "limits");
      return this;
    }

    /** The limits of reviewers' sessions, whose silence is that of a team's members. */
    public Builder sessionLimits(SessionLimits limits) {
      sessionLimits = requireNonNull(limits, "limits");
      return this;
    }

    /** A folder whose {@code _base.md} and {@code <reviewer>.md} replace the built-in prompts. */
    public Builder prompts(Path folder) {
      prompts = Optional.of(folder);
      return this;
    }

    /** What the change was meant to do. */
    public Builder scope(String scope) {
      this.scope = requireNonNull(scope, "scope");
      return this;
    }

    /** Adds rules that the project holds changes to. */
    public Builder guidelines(String text) {
      requireNonNull(text, "text");
      guidelines.add(() -> text);
      return this;
    }

    /** Adds the rules in a UTF-8 file of at most 256 KB, which is read when a review starts. */
    public Builder guidelinesFile(Path file) {
      requireNonNull(file, "file");
      guidelines.add(() -> ReviewInputFiles.text("the guidelines file", file, PromptFolder.LIMIT));
      return this;
    }

    /**
     * Leaves out the files that match a pattern with {@code *}, {@code **} and {@code ?}. Any other
     * character, such as a bracket, stands for itself.
     *
     * @throws IllegalArgumentException if the pattern is malformed, as {@code a//b} is
     */
    public Builder exclude(String glob) {
      excluded.add(PathPattern.parse(glob));
      return this;
    }

    /** Has the matching files reviewed even if they would be excluded, as a lock file is. */
    public Builder include(String glob) {
      included.add(PathPattern.parse(glob));
      return this;
    }

    /**
     * Throws {@link IllegalArgumentException} for no reviewer or more than 64, two of one name, or
     * a quorum that the panel cannot reach.
     */
    public ReviewOptions build() {
      Preconditions.between(1, MAX_REVIEWERS, "the number of reviewers", reviewers.size());
      aggregator().build().check(reviewers.stream().map(Reviewer::name).toList());
      return new ReviewOptions(this);
    }

    private ReviewAggregator.Builder aggregator() {
      ReviewAggregator.Builder aggregator =
          ReviewAggregator.builder().failOn(failOn).similarity(similarity);
      quorum.ifPresent(aggregator::quorum);
      return aggregator.earlier(earlier).dismissed(dismissed);
    }

    private Builder copy() {
      Builder copy = new Builder().failOn(failOn).similarity(similarity).scope(scope);
      copy.reviewers.addAll(reviewers);
      copy.excluded.addAll(excluded);
      copy.included.addAll(included);
      copy.guidelines.addAll(guidelines);
      copy.prompts = prompts;
      copy.quorum = quorum;
      return copy.earlier(earlier).dismissed(dismissed).limits(limits).sessionLimits(sessionLimits);
    }
  }
}
