package dev.muster.orchestration.apply.domain;

import dev.muster.core.machine.internal.Preconditions;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** What is applied, and whether it is committed. Immutable. */
public final class ApplyOptions {
  private final Optional<List<String>> files;
  private final OptionalInt iteration;
  private final boolean commit;
  private final Optional<String> message;

  private ApplyOptions(Builder builder) {
    files = builder.files;
    iteration = builder.iteration;
    commit = builder.commit;
    message = builder.message;
  }

  /** All of the latest work, to the files alone. */
  public static ApplyOptions defaults() {
    return builder().build();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The chosen files and folders; empty for all. */
  public Optional<List<String>> files() {
    return files;
  }

  /** Empty for the latest work. */
  public OptionalInt iteration() {
    return iteration;
  }

  public boolean commit() {
    return commit;
  }

  /** The commit's message, if the host gave one. */
  public Optional<String> message() {
    return message;
  }

  /** Builds options. Not thread-safe. */
  public static final class Builder {
    private Optional<List<String>> files = Optional.empty();
    private OptionalInt iteration = OptionalInt.empty();
    private boolean commit;
    private Optional<String> message = Optional.empty();

    private Builder() {}

    /**
     * Only these files, and those under these folders, named from the repository's root. Either
     * name of a renamed file chooses the rename.
     *
     * @throws IllegalArgumentException if there are none
     */
    public Builder files(Collection<String> paths) {
      Preconditions.atLeast(1, "the number of files to apply", paths.size());
      files = Optional.of(paths.stream().map(path -> path.replaceAll("^\\./|/$", "")).toList());
      return this;
    }

    /** The work as it stood when this iteration ended. They count from 1. */
    public Builder iteration(int number) {
      iteration = OptionalInt.of(Preconditions.atLeast(1, "the iteration to apply", number));
      return this;
    }

    /**
     * Also makes one commit of the change alone, with the user's identity, hooks and signing. Its
     * message comes from the team's last word.
     */
    public Builder commit() {
      commit = true;
      return this;
    }

    /**
     * As {@link #commit()}, with this message.
     *
     * @throws IllegalArgumentException if it is blank, or has a NUL
     */
    public Builder message(String text) {
      if (text.isBlank() || text.contains("\0")) {
        throw new IllegalArgumentException("a commit's message cannot be blank, or have a NUL");
      }
      message = Optional.of(text);
      return commit();
    }

    public ApplyOptions build() {
      return new ApplyOptions(this);
    }
  }
}
