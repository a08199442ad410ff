package dev.muster.orchestration;

import static java.util.Objects.requireNonNull;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.SessionOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a chat is started or opened with. Only where it works is stored, so give the rest again when
 * you open it. Immutable.
 */
public final class ChatOptions {
  private final Optional<Agent> agent;
  private final boolean worktree;
  private final List<String> copy;
  private final Consumer<SessionOptions.Builder> session;

  private ChatOptions(Builder builder) {
    agent = builder.agent;
    worktree = builder.worktree;
    copy = List.copyOf(builder.copy);
    session = builder.session;
  }

  /** The project's agent, in the user's folder, with a session's defaults. */
  public static ChatOptions defaults() {
    return builder().build();
  }

  public static Builder builder() {
    return new Builder();
  }

  public Optional<Agent> agent() {
    return agent;
  }

  public boolean worktree() {
    return worktree;
  }

  public List<String> copy() {
    return copy;
  }

  /** Sets what was asked for on the options of the chat's session. */
  public Consumer<SessionOptions.Builder> session() {
    return session;
  }

  /** Builds options. Not thread-safe. */
  public static final class Builder {
    private final List<String> copy = new ArrayList<>();
    private Optional<Agent> agent = Optional.empty();
    private boolean worktree;
    private Consumer<SessionOptions.Builder> session = unchanged -> {};

    private Builder() {}

    /** By default that of {@link Muster.Builder#agent}. */
    public Builder agent(Agent agent) {
      this.agent = Optional.of(agent);
      return this;
    }

    /**
     * Whether a new chat works in a worktree of its own, made from {@code HEAD}; by default it
     * works in the user's folder. Each turn is then committed to a branch, and {@link
     * Muster#change}, {@link Muster#planApply} and {@link Muster#clean(String)} take the chat's id
     * as they do a run's.
     */
    public Builder worktree(boolean own) {
      worktree = own;
      return this;
    }

    /** As {@link RunOptions.Builder#copy}, for a new chat's worktree. */
    public Builder copy(String glob) {
      copy.add(Preconditions.notBlank("the files to copy", glob));
      return this;
    }

    /** As {@link SessionOptions.Builder#permissions}. */
    public Builder permissions(PermissionPolicy policy) {
      requireNonNull(policy, "policy");
      return session(options -> options.permissions(policy));
    }

    /** As {@link SessionOptions.Builder#permissionHandler}. */
    public Builder permissionHandler(PermissionHandler handler) {
      requireNonNull(handler, "handler");
      return session(options -> options.permissionHandler(handler));
    }

    /** Sets any other option of the session but a team, such as its question handler or limits. */
    public Builder session(Consumer<SessionOptions.Builder> settings) {
      session = session.andThen(settings);
      return this;
    }

    public ChatOptions build() {
      return new ChatOptions(this);
    }
  }
}
