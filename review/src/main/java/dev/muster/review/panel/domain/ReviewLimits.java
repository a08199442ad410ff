package dev.muster.review.panel.domain;

import dev.muster.core.machine.internal.Preconditions;
import java.time.Duration;

/** The bounds on one review. Immutable. */
public final class ReviewLimits {
  private final int atOnce;
  private final Duration reviewerTime;
  private final Duration deadline;
  private final int largeDiff;
  private final int partSize;
  private final int partFiles;
  private final int parts;
  private final ToolCalls tools;
  private final ToolCalls largeTools;

  /**
   * A reviewer's tool calls on one part.
   *
   * @param budget how many it is asked to keep to
   * @param cap how many it may make; it is stopped as it begins one more
   */
  public record ToolCalls(int budget, int cap) {
    public ToolCalls {
      Preconditions.atLeast(1, "the budget of tool calls", budget);
      Preconditions.atLeast(budget, "the cap on tool calls", cap);
    }
  }

  private ReviewLimits(Builder builder) {
    atOnce = builder.atOnce;
    reviewerTime = builder.reviewerTime;
    deadline = builder.deadline;
    largeDiff = builder.largeDiff;
    partSize = builder.partSize;
    partFiles = builder.partFiles;
    parts = builder.parts;
    tools = builder.tools;
    largeTools = builder.largeTools;
  }

  public static ReviewLimits defaults() {
    return builder().build();
  }

  public static Builder builder() {
    return new Builder();
  }

  public int atOnce() {
    return atOnce;
  }

  public Duration reviewerTime() {
    return reviewerTime;
  }

  public Duration deadline() {
    return deadline;
  }

  public int largeDiff() {
    return largeDiff;
  }

  public int partSize() {
    return partSize;
  }

  public int partFiles() {
    return partFiles;
  }

  public int parts() {
    return parts;
  }

  public ToolCalls tools() {
    return tools;
  }

  public ToolCalls largeTools() {
    return largeTools;
  }

  /**
   * Builds limits. Each setter throws {@link IllegalArgumentException} for a value out of range.
   */
  public static final class Builder {
    private int atOnce = 4;
    private Duration reviewerTime = Duration.ofMinutes(20);
    private Duration deadline = Duration.ofHours(1);
    private int largeDiff = 1_000_000;
    private int partSize = 250_000;
    private int partFiles = 10;
    private int parts = 10;
    private ToolCalls tools = new ToolCalls(40, 50);
    private ToolCalls largeTools = new ToolCalls(15, 20);

    private Builder() {}

    /** How many reviewers work at once; by default 4. */
    public Builder atOnce(int reviewers) {
      atOnce = Preconditions.atLeast(1, "the number of reviewers at once", reviewers);
      return this;
    }

    /** Each reviewer's time for all its parts, from its own start; by default 20 minutes. */
    public Builder reviewerTime(Duration limit) {
      reviewerTime = Preconditions.timeLimit("a reviewer's time limit", limit);
      return this;
    }

    /** The whole review's time; by default an hour. */
    public Builder deadline(Duration limit) {
      deadline = Preconditions.timeLimit("the review's deadline", limit);
      return this;
    }

    /**
     * The characters of hunks, less excluded files, past which a diff is large; by default
     * 1,000,000.
     */
    public Builder largeDiff(int characters) {
      largeDiff = Preconditions.atLeast(0, "the size of a large diff", characters);
      return this;
    }

    /** The most characters of hunks in a part; by default 250,000. */
    public Builder partSize(int characters) {
      partSize = Preconditions.between(1_000, 8_000_000, "the size of a part", characters);
      return this;
    }

    /** The most files in a part of a large diff, for a reviewer with tools; by default 10. */
    public Builder partFiles(int files) {
      partFiles = Preconditions.atLeast(1, "the number of files in a part", files);
      return this;
    }

    /** The most parts; by default 10. Files that fit in none go unreviewed. */
    public Builder parts(int count) {
      parts = Preconditions.between(1, 1_000, "the number of parts", count);
      return this;
    }

    /** The tool calls on each part of a diff that is not large; by default 40 and 50. */
    public Builder tools(int budget, int cap) {
      tools = new ToolCalls(budget, cap);
      return this;
    }

    /** The tool calls on each part of a large diff; by default 15 and 20. */
    public Builder largeTools(int budget, int cap) {
      largeTools = new ToolCalls(budget, cap);
      return this;
    }

    public ReviewLimits build() {
      return new ReviewLimits(this);
    }
  }
}
