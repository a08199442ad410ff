package dev.muster.orchestration;

import java.util.Optional;

/** What {@link Muster#clean(CleanOptions)} removes. Immutable. */
public final class CleanOptions {
  private final Optional<String> run;
  private final boolean force;
  private final boolean forget;

  private CleanOptions(Builder builder) {
    run = builder.run;
    force = builder.force;
    forget = builder.forget;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The one run to clean; empty for all. */
  public Optional<String> run() {
    return run;
  }

  public boolean force() {
    return force;
  }

  public boolean forget() {
    return forget;
  }

  /**
   * Builds options. By default: every ended run, losing no work and no history. Not thread-safe.
   */
  public static final class Builder {
    private Optional<String> run = Optional.empty();
    private boolean force;
    private boolean forget;

    private Builder() {}

    /**
     * Only this run or chat. Only a run that is named is cleaned if the journal does not have it.
     */
    public Builder run(String id) {
      run = Optional.of(id);
      return this;
    }

    /**
     * Whether to remove what would be kept: worktrees with unsaved work, branches that have not
     * landed, files that were taken back, runs that could be resumed, and chats that were put away.
     * A live run or an open chat is never touched, nor a branch that you have checked out.
     */
    public Builder force(boolean remove) {
      force = remove;
      return this;
    }

    /** Whether to drop the history and checkpoints too, of each run that has no worktree left. */
    public Builder forget(boolean drop) {
      forget = drop;
      return this;
    }

    public CleanOptions build() {
      return new CleanOptions(this);
    }
  }
}
