package dev.muster.core.session;

import static java.util.Objects.requireNonNull;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.spi.QuestionHandler;
import dev.muster.core.session.spi.Summariser;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Budget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a session is opened with. Immutable. */
public final class SessionOptions {
  private final String name;
  private final Agent agent;
  private final Path folder;
  private final Optional<String> team;
  private final Optional<String> model;
  private final String instructions;
  private final PermissionPolicy permissions;
  private final Optional<PermissionHandler> handler;
  private final Optional<QuestionHandler> questionHandler;
  private final SessionLimits limits;
  private final List<TurnHook> hooks;
  private final Budget turnBudget;
  private final Optional<Summariser> summariser;

  private SessionOptions(Builder builder) {
    name = builder.name;
    agent = builder.agent;
    folder = builder.folder;
    team = builder.team;
    model = builder.model;
    instructions = builder.instructions;
    permissions =
        builder.permissions.orElse(
            builder.handler.isPresent() ? PermissionPolicy.ASK : PermissionPolicy.EDITS);
    handler = builder.handler;
    questionHandler = builder.questionHandler;
    limits = builder.limits;
    hooks = List.copyOf(builder.hooks);
    turnBudget = builder.turnBudget;
    summariser = builder.summariser;
  }

  /**
   * Starts on the options of a session.
   *
   * @param name one line of at most 100 characters; letter case does not tell names apart
   * @param folder where the agent works
   */
  public static Builder builder(String name, Agent agent, Path folder) {
    return new Builder(name, agent, folder);
  }

  public String name() {
    return name;
  }

  public Agent agent() {
    return agent;
  }

  public Path folder() {
    return folder;
  }

  public Optional<String> team() {
    return team;
  }

  public Optional<String> model() {
    return model;
  }

  public String instructions() {
    return instructions;
  }

  public PermissionPolicy permissions() {
    return permissions;
  }

  public Optional<PermissionHandler> permissionHandler() {
    return handler;
  }

  /** Whether the handler is asked about what the policy would deny. */
  public boolean asksUser() {
    return permissions == PermissionPolicy.ASK
        || (handler.isPresent() && team.isEmpty() && permissions != PermissionPolicy.NO_TOOLS);
  }

  public Optional<QuestionHandler> questionHandler() {
    return questionHandler;
  }

  public SessionLimits limits() {
    return limits;
  }

  public List<TurnHook> hooks() {
    return hooks;
  }

  public Budget turnBudget() {
    return turnBudget;
  }

  public Optional<Summariser> summariser() {
    return summariser;
  }

  /** Builds options. Not thread-safe. */
  public static final class Builder {
    private final String name;
    private final Agent agent;
    private final Path folder;
    private final List<TurnHook> hooks = new ArrayList<>();
    private Optional<String> team = Optional.empty();
    private Optional<String> model = Optional.empty();
    private String instructions = "";
    private Optional<PermissionPolicy> permissions = Optional.empty();
    private Optional<PermissionHandler> handler = Optional.empty();
    private Optional<QuestionHandler> questionHandler = Optional.empty();
    private SessionLimits limits = SessionLimits.defaults();
    private Budget turnBudget = Budget.none();
    private Optional<Summariser> summariser = Optional.empty();

    private Builder(String name, Agent agent, Path folder) {
      this.name = Preconditions.name("the session's name", name);
      this.agent = requireNonNull(agent, "agent");
      this.folder = folder.toAbsolutePath();
    }

    /**
     * Makes the session a member of a team: it gets the watchdog's patient tier, and its name need
     * be unique only within that team. A run gives its own id.
     */
    public Builder team(String id) {
      team = Optional.of(Preconditions.name("the team's id", id));
      return this;
    }

    /** The model to ask the agent for; by default the agent chooses. */
    public Builder model(String model) {
      this.model = Optional.of(Preconditions.notBlank("the model", model));
      return this;
    }

    /** The system prompt; by default none. */
    public Builder instructions(String instructions) {
      this.instructions = requireNonNull(instructions, "instructions");
      return this;
    }

    /**
     * How permission requests are answered; by default {@link PermissionPolicy#EDITS}, or {@link
     * PermissionPolicy#ASK} if there is a handler.
     */
    public Builder permissions(PermissionPolicy policy) {
      permissions = Optional.of(policy);
      return this;
    }

    /**
     * Who decides under {@link PermissionPolicy#ASK}, which this makes the default policy. Beside
     * another policy it is asked about what that would deny, except in a team and under {@link
     * PermissionPolicy#NO_TOOLS}.
     */
    public Builder permissionHandler(PermissionHandler handler) {
      this.handler = Optional.of(handler);
      return this;
    }

    /** Who answers the agent's questions; by default each is declined. */
    public Builder questionHandler(QuestionHandler handler) {
      questionHandler = Optional.of(handler);
      return this;
    }

    public Builder limits(SessionLimits limits) {
      this.limits = requireNonNull(limits, "limits");
      return this;
    }

    /** What each turn may spend; by default anything. */
    public Builder turnBudget(Budget budget) {
      turnBudget = requireNonNull(budget, "budget");
      return this;
    }

    /** Turns compaction on. It appends summaries and deletes nothing. */
    public Builder summariser(Summariser summariser) {
      this.summariser = Optional.of(summariser);
      return this;
    }

    /** Adds a hook, after those already added. */
    public Builder hook(TurnHook hook) {
      hooks.add(requireNonNull(hook, "hook"));
      return this;
    }

    /**
     * Throws {@link IllegalArgumentException} if the policy is to ask and there is nobody to ask.
     */
    public SessionOptions build() {
      if (permissions.equals(Optional.of(PermissionPolicy.ASK)) && handler.isEmpty()) {
        throw new IllegalArgumentException("the ask policy needs a permission handler");
      }
      return new SessionOptions(this);
    }
  }
}
