package dev.muster.orchestration;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.turn.domain.Budget;
import dev.muster.orchestration.gate.internal.CommandGate;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.prompt.internal.domain.TeamPrompts;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.internal.ReviewGate;
import dev.muster.orchestration.run.internal.Rosters;
import dev.muster.orchestration.run.internal.RunBindings;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.ReviewOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** How one run differs from the defaults. Immutable. */
public final class RunOptions {
  private final List<Consumer<RunSpec.Builder>> settings;
  private final Map<String, Agent> agents;
  private final Map<String, String> models;
  private final boolean teamModels;
  private final List<Gate> gates;
  private final SessionLimits limits;
  private final UnaryOperator<Optional<ReviewOptions>> review;
  private final Optional<PermissionPolicy> permissions;
  private final Optional<PermissionHandler> permissionHandler;
  private final Optional<Duration> maxUsageWait;
  private final boolean allowsTestChanges;
  private final Optional<Integer> maxIterations;
  private final Optional<Budget> budget;
  private final Optional<Budget> turnBudget;

  private RunOptions(Builder builder) {
    settings = List.copyOf(builder.settings);
    agents = new LinkedHashMap<>(builder.agents);
    models = new LinkedHashMap<>(builder.models);
    teamModels = builder.teamModels;
    gates = List.copyOf(builder.gates);
    limits = builder.limits;
    review = builder.review;
    maxUsageWait = builder.maxUsageWait;
    allowsTestChanges = builder.allowsTestChanges;
    maxIterations = builder.maxIterations;
    budget = builder.budget;
    turnBudget = builder.turnBudget;
    permissionHandler = builder.permissionHandler;
    permissions =
        builder.permissions.or(
            () -> builder.permissionHandler.map(handler -> PermissionPolicy.ASK));
  }

  public static RunOptions defaults() {
    return builder().build();
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * The text of each template that {@link Builder#prompt} can replace, in order of name. The
   * wording may change between releases; the names, and the values that each uses, stay.
   */
  public static Map<String, String> builtInPrompts() {
    return TeamPrompts.builtIn();
  }

  /** The policy that was given, or that a handler implies; empty if the run has its default. */
  public Optional<PermissionPolicy> permissions() {
    return permissions;
  }

  /** As given to {@link Builder#allowTestChanges}. */
  public boolean allowsTestChanges() {
    return allowsTestChanges;
  }

  Optional<PermissionHandler> permissionHandler() {
    return permissionHandler;
  }

  RunSpec spec(Team team, String goal, Optional<ReviewOptions> usualReview) {
    Team withModels = team;
    if (!teamModels) {
      for (Member member : team.members()) {
        withModels = withModels.withMember(member.withoutModel());
      }
    }
    for (Map.Entry<String, String> model : models.entrySet()) {
      withModels =
          withModels.withMember(Rosters.member(team, model.getKey()).withModel(model.getValue()));
    }
    RunSpec.Builder spec = RunSpec.builder(withModels, goal).allowTestChanges(allowsTestChanges);
    settings.forEach(setting -> setting.accept(spec));
    maxIterations.ifPresent(spec::maxIterations);
    budget.ifPresent(spec::budget);
    turnBudget.ifPresent(spec::turnBudget);
    permissions.ifPresent(spec::permissions);
    maxUsageWait.ifPresent(spec::maxUsageWait);
    gates.forEach(
        gate ->
            spec.gate(
                new RunSpec.Check(gate.name(), gate instanceof CommandGate, gate.timeLimit())));
    // Last, since it costs the most. A team of reviewers changes nothing that it could approve.
    review
        .apply(usualReview)
        .filter(panel -> !team.onlyReviews())
        .ifPresent(panel -> spec.gate(RunSpec.Check.REVIEW));
    return spec.build();
  }

  RunInput.UserAnswer answer(String text, boolean mergesUsersWork) {
    return new RunInput.UserAnswer(
        text, allowsTestChanges, Optional.of(mergesUsersWork), maxIterations, budget, turnBudget);
  }

  RunBindings bind(RunSpec spec, RunDefaults defaults) {
    Map<String, Agent> byMember = new LinkedHashMap<>();
    agents.forEach((name, agent) -> byMember.put(Rosters.member(spec.team(), name).name(), agent));
    for (Member member : spec.team().speakers()) {
      byMember.computeIfAbsent(
          member.name(),
          name ->
              defaults
                  .agent()
                  .orElseThrow(
                      () ->
                          new IllegalArgumentException(
                              "the member '"
                                  + name
                                  + "' has no agent; give it one, or give one for all members")));
    }
    if (spec.permissions() == PermissionPolicy.ASK && permissionHandler.isEmpty()) {
      throw new IllegalArgumentException("the ask policy needs a permission handler");
    }
    Map<String, String> modelByMember = new LinkedHashMap<>();
    models.forEach(
        (name, model) -> modelByMember.put(Rosters.member(spec.team(), name).name(), model));
    return new RunBindings(
        byMember,
        modelByMember,
        gatesFor(spec, defaults),
        limits,
        permissionHandler.map(handler -> limited(handler, spec.team())),
        defaults.hooks(),
        defaults.summariser(),
        defaults.checkpoints(),
        defaults.radarScratch(),
        defaults.folders(),
        maxUsageWait);
  }

  /** Nobody is asked about a call that is beyond the member's own limit. */
  private static PermissionHandler limited(PermissionHandler handler, Team team) {
    return (member, call) ->
        team.member(member)
                .flatMap(Member::permissions)
                .flatMap(limit -> limit.denial(call, List.of()))
                .isPresent()
            ? completedFuture(false)
            : handler.ask(member, call);
  }

  /** A run's gates: its commands as they were, and the host's own by name. */
  private List<Gate> gatesFor(RunSpec spec, RunDefaults defaults) {
    List<Gate> unused = new ArrayList<>(gates);
    review
        .apply(defaults.review())
        .ifPresent(reviewers -> unused.add(new ReviewGate(defaults.panel(), reviewers)));
    List<Gate> found = new ArrayList<>();
    for (RunSpec.Check check : spec.gates()) {
      Gate gate =
          check.shell()
              ? Gate.command(check.name(), check.timeLimit())
              : unused.stream()
                  .filter(
                      given -> !(given instanceof CommandGate) && given.name().equals(check.name()))
                  .findFirst()
                  .orElseThrow(
                      () ->
                          new IllegalArgumentException(
                              "the run has the gate '"
                                  + check.label()
                                  + (check.equals(RunSpec.Check.REVIEW)
                                      ? "'; name its reviewers again"
                                      : "'; give it in the options")));
      unused.remove(gate);
      found.add(gate);
    }
    return found;
  }

  /** Builds options. Not thread-safe. Names are held to the team when the run starts. */
  public static final class Builder {
    private final List<Consumer<RunSpec.Builder>> settings = new ArrayList<>();
    private final Map<String, Agent> agents = new LinkedHashMap<>();
    private final Map<String, String> models = new LinkedHashMap<>();
    private final List<Gate> gates = new ArrayList<>();
    private boolean teamModels = true;
    private boolean allowsTestChanges;
    private Optional<Integer> maxIterations = Optional.empty();
    private Optional<Budget> budget = Optional.empty();
    private Optional<Budget> turnBudget = Optional.empty();
    private SessionLimits limits = SessionLimits.defaults();
    private UnaryOperator<Optional<ReviewOptions>> review = UnaryOperator.identity();
    private Optional<PermissionPolicy> permissions = Optional.empty();
    private Optional<PermissionHandler> permissionHandler = Optional.empty();
    private Optional<Duration> maxUsageWait = Optional.empty();

    private Builder() {}

    /** An agent for one member, in place of the one given to {@link Muster.Builder#agent}. */
    public Builder agent(String member, Agent agent) {
      agents.put(requireNonNull(member, "member"), requireNonNull(agent, "agent"));
      return this;
    }

    /** A model for one member, in place of the team's or its agent's choice. */
    public Builder model(String member, String model) {
      models.put(requireNonNull(member, "member"), Preconditions.notBlank("the model", model));
      return this;
    }

    /**
     * Passes over the models that the team names, as for files that were written for another agent.
     * Each agent then chooses, unless {@link #model} does. A run that is resumed keeps what it
     * began with.
     */
    public Builder noTeamModels() {
      teamModels = false;
      return this;
    }

    /**
     * For a team that {@link Team#onlyReviews}: it reviews what {@code HEAD} has added since it
     * left this branch, tag or commit. By default the remote's default branch, else main, else
     * master.
     */
    public Builder base(String ref) {
      requireNonNull(ref, "ref");
      return set(spec -> spec.base(ref));
    }

    /**
     * Starts the work from this branch, tag or commit, such as an earlier run's branch; by default
     * from {@code HEAD}. The run's change is what it adds to that. Not for a run in place.
     */
    public Builder start(String ref) {
      requireNonNull(ref, "ref");
      return set(spec -> spec.start(ref));
    }

    /**
     * Starts the work from your checkout as it is when the run starts: its staged, unstaged and
     * untracked files, but for secrets. They get a commit on the run's branch and are no part of
     * its change, so tests among them are yours. Your files, index, {@code HEAD} and stash stay as
     * they are. Not for a run in place, a checkout in mid-merge, or another {@link #start}.
     */
    public Builder withUncommitted() {
      return set(RunSpec.Builder::withUncommitted);
    }

    /** At least 1; by default the team's. */
    public Builder maxIterations(int limit) {
      Preconditions.atLeast(1, "the iteration limit", limit);
      maxIterations = Optional.of(limit);
      return this;
    }

    /**
     * Lifts the limit on iterations, for a run with a time or token {@link #budget}. If it has only
     * the latter and its agents report no tokens, the team's limit applies after all.
     */
    public Builder noIterationLimit() {
      return maxIterations(RunSpec.NO_LIMIT);
    }

    /**
     * What the whole run may spend before it ends as {@code budget_exhausted}; by default anything.
     */
    public Builder budget(Budget budget) {
      this.budget = Optional.of(requireNonNull(budget, "budget"));
      return this;
    }

    /** What any one turn may spend before the run ends likewise; by default anything. */
    public Builder turnBudget(Budget budget) {
      turnBudget = Optional.of(requireNonNull(budget, "budget"));
      return this;
    }

    /**
     * The longest that the run waits on usage limits without getting further, before it ends as
     * {@code usage_limited} and can be resumed; by default 24 hours. Given to a resume, it takes
     * the place of the run's own for as long as that host drives it.
     */
    public Builder maxUsageWait(Duration bound) {
      if (!bound.isZero()) {
        Preconditions.timeLimit("the longest wait for a usage limit", bound);
      }
      maxUsageWait = Optional.of(bound);
      return this;
    }

    /** A {@link #maxUsageWait} of zero. A run that is resumed in a wait tries again at once. */
    public Builder noUsageWait() {
      return maxUsageWait(Duration.ZERO);
    }

    /**
     * Adds a check that must pass before the run may complete: in the team's workspace, and then on
     * a clean checkout of the branch.
     */
    public Builder gate(Gate gate) {
      gates.add(requireNonNull(gate, "gate"));
      return this;
    }

    /**
     * Whether a gate may pass thanks to the team's edits to the tests, their configuration or the
     * scripts that run them. By default it may not, and such a run ends as {@code blocked}.
     *
     * <p>Given to a start or a follow-up, it allows any such edit. Given to {@link Muster#resume}
     * or {@link Muster#goOn} for a blocked run, it allows those that the run's evidence shows; or,
     * if that shows none, any later one. It changes nothing for any other run that is resumed.
     */
    public Builder allowTestChanges(boolean allow) {
      allowsTestChanges = allow;
      return this;
    }

    /**
     * Counts the files that match a glob, from the project's root, as part of the checks, besides
     * those that Muster knows by their names. A glob that begins with {@code !} takes files out.
     */
    public Builder checkPath(String glob) {
      requireNonNull(glob, "glob");
      return set(spec -> spec.checkPath(glob));
    }

    /**
     * Makes a review panel the last gate, in place of the one given to {@link
     * Muster.Builder#review}.
     */
    public Builder review(ReviewOptions panel) {
      requireNonNull(panel, "panel");
      review = usual -> Optional.of(panel);
      return this;
    }

    /** Leaves out the panel given to {@link Muster.Builder#review}. */
    public Builder noReview() {
      review = usual -> Optional.empty();
      return this;
    }

    /** Who works in which worktree; by default as the team says. */
    public Builder worktrees(Team.Worktrees strategy) {
      requireNonNull(strategy, "strategy");
      return set(spec -> spec.worktrees(strategy));
    }

    /** Warns nobody of collisions, and merges in roster order. Conflicts still go back. */
    public Builder noRadar() {
      return set(spec -> spec.radar(false));
    }

    /** Adds a command that prepares the workspace, with a time limit of 30 minutes. */
    public Builder setup(String command) {
      return setup(command, Duration.ofMinutes(30));
    }

    /**
     * Adds a command that prepares each workspace. It runs in a shell, after the copying and before
     * the gates' first check. If it fails, so does the run. What it leaves running is ended.
     */
    public Builder setup(String command, Duration timeLimit) {
      RunSpec.Check check = new RunSpec.Check(command, true, timeLimit);
      return set(spec -> spec.setup(check));
    }

    /**
     * Copies the untracked and ignored files that match a git glob, such as {@code .env}, from the
     * project's root into the new worktree. They are never committed.
     */
    public Builder copy(String glob) {
      requireNonNull(glob, "glob");
      return set(spec -> spec.copy(glob));
    }

    /**
     * Works in the user's own checkout, with no branch and no commit; by default in a new worktree.
     */
    public Builder inPlace(boolean inPlace) {
      return set(spec -> spec.inPlace(inPlace));
    }

    /**
     * By default {@code ASK} if there is a handler; else {@code WORKSPACE} in a worktree, and
     * {@code EDITS} in place.
     */
    public Builder permissions(PermissionPolicy policy) {
      permissions = Optional.of(policy);
      return this;
    }

    /**
     * Who decides under {@link PermissionPolicy#ASK}, which this makes a new run's default policy.
     */
    public Builder permissionHandler(PermissionHandler handler) {
      permissionHandler = Optional.of(handler);
      return this;
    }

    /**
     * Replaces one of the {@link RunOptions#builtInPrompts} with a Mustache template, which may use
     * the values that the built-in one uses. Each is a text or a flag: {@code {{name}}} puts it in,
     * and {@code {{#name}}…{{/name}}} is kept if it is true or not empty. Text from users, agents
     * and commands arrives quoted, and is never read as a template. Replies are read as before, so
     * keep asking for the same blocks and markers.
     *
     * <p>The template is stored with the run, which keeps it when it is resumed or rewound.
     *
     * @throws IllegalArgumentException if the name is unknown, or the template is blank, is broken,
     *     uses another value, or has over 20,000 characters or 200 sections
     */
    public Builder prompt(String name, String template) {
      TeamPrompts.check(requireNonNull(name, "name"), requireNonNull(template, "template"));
      return set(spec -> spec.prompt(name, template));
    }

    /** The limits of every member's session. */
    public Builder sessionLimits(SessionLimits limits) {
      this.limits = requireNonNull(limits, "limits");
      return this;
    }

    private Builder set(Consumer<RunSpec.Builder> setting) {
      settings.add(setting);
      return this;
    }

    public RunOptions build() {
      return new RunOptions(this);
    }
  }
}
