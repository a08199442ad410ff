package dev.muster.orchestration;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;

/**
 * What a user tells a run that has ended, so that it {@linkplain Muster#goOn goes on}. Immutable.
 */
public final class Instruction {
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
  public record LineComment(String path, int line, boolean removed, String text) {}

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

    public Builder comment(LineComment comment) {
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
