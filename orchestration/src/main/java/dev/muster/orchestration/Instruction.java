package dev.muster.orchestration;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Preconditions;
import java.util.ArrayList;
import java.util.List;

/**
 * What a user tells a run that has ended, so that it {@linkplain Muster#goOn goes on}. Immutable.
 */
public final class Instruction {
  private static final int MOST_COMMENTS = 100;

  private final String text;
  private final List<LineComment> comments;
  private final boolean mergesUsersWork;

  private Instruction(Builder builder) {
    text = builder.text;
    comments = List.copyOf(builder.comments);
    mergesUsersWork = builder.mergesUsersWork;
  }

  /** Throws {@link IllegalArgumentException} if the text is blank. */
  public static Instruction of(String text) {
    return builder().text(text).build();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** May be empty. */
  public String text() {
    return text;
  }

  public List<LineComment> comments() {
    return comments;
  }

  /** See {@link Builder#mergeUsersWork}. */
  public boolean mergesUsersWork() {
    return mergesUsersWork;
  }

  /**
   * A comment on a line of the run's change.
   *
   * @param path as the change names the file
   * @param line from 1
   * @param removed whether the line is one that the change removed, and so is numbered as it was
   */
  public record LineComment(String path, int line, boolean removed, String text) {
    /** Throws {@link IllegalArgumentException} for a blank path or text, or a line below 1. */
    public LineComment {
      Preconditions.notBlank("a comment's path", path);
      Preconditions.atLeast(1, "a comment's line", line);
      Preconditions.notBlank("a comment", text);
    }
  }

  /** Builds an instruction. Not thread-safe. */
  public static final class Builder {
    private final List<LineComment> comments = new ArrayList<>();
    private String text = "";
    private boolean mergesUsersWork;

    private Builder() {}

    public Builder text(String text) {
      this.text = requireNonNull(text, "text");
      return this;
    }

    /**
     * The team is shown it with its line, which must be in the diff of the run's change.
     *
     * @throws IllegalArgumentException after 100 comments
     */
    public Builder comment(LineComment comment) {
      if (comments.size() == MOST_COMMENTS) {
        throw new IllegalArgumentException(
            "an instruction holds at most " + MOST_COMMENTS + " comments");
      }
      comments.add(requireNonNull(comment, "comment"));
      return this;
    }

    /**
     * First merges the user's checkout, as it is now, into the run's work, and has the team resolve
     * what conflicts. The run's change is then one that applies to that checkout.
     */
    public Builder mergeUsersWork() {
      mergesUsersWork = true;
      return this;
    }

    /** Throws {@link IllegalArgumentException} if it would tell the team nothing. */
    public Instruction build() {
      if (text.isBlank() && comments.isEmpty() && !mergesUsersWork) {
        throw new IllegalArgumentException("the instruction is blank");
      }
      return new Instruction(this);
    }
  }
}
