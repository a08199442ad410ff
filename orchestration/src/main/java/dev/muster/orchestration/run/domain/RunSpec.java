package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.Budget;
import dev.muster.orchestration.prompt.internal.domain.TeamPrompts;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a run is to do: all that its decisions depend on. Immutable, and equal by value. */
public sealed interface RunSpec permits RunSpecValue {
  /** The longest goal, in characters. */
  int GOAL_LIMIT = 100_000;

  /** The {@link #maxIterations} of a run that only its time or token budget bounds. */
  int NO_LIMIT = Integer.MAX_VALUE;

  /** {@code Muster.start} builds these; a host needs this only to drive the machine itself. */
  static Builder builder(Team team, String goal) {
    return new Builder(team, goal);
  }

  Team team();

  String goal();

  int maxIterations();

  /** Whether the team works in the user's own checkout, with no branch. */
  boolean inPlace();

  /** Who works in which worktree. */
  Team.Worktrees worktrees();

  /** Whether the radar warns workers that collide, and says in which order their work lands. */
  boolean radar();

  /**
   * Whether its reviewers are asked as a panel's are, in as many turns as that takes. A run that
   * was stored without this gives each a single turn, so that its history still replays.
   */
  boolean reviewsAsPanel();

  /**
   * Whether the work is inspected and checked, on a clean checkout too, before anybody is asked for
   * a verdict. A run that was stored without this has it from when a host resumes it. On a fleet it
   * goes on without, so that its history still replays.
   */
  boolean requiresProof();

  /**
   * Globs for more files that checks are made of; one that begins with {@code !} takes some out.
   */
  List<String> checkPaths();

  /** Whether the user has allowed, beforehand, any change to what checks are made of. */
  boolean allowsTestChanges();

  /** The approver, unless it is the only worker: then the work that it approves is its own. */
  default Optional<String> approverOfOthers() {
    return team().approver().filter(any -> team().workers().size() > 1);
  }

  /** Whether what a member changes is work. If not, it is taken back and kept aside. */
  default boolean keepsEdits(Member member) {
    return permissions(member).mayEdit() && !approverOfOthers().equals(Optional.of(member.name()));
  }

  /** Whether all work in the reviewers' checkout, and so need no worktrees and leave no work. */
  default boolean sharesCheckout() {
    return reviewsAsPanel() && team().onlyReviews();
  }

  /** The members that have a worktree to themselves, in roster order. */
  default List<String> isolated() {
    return switch (sharesCheckout() ? Team.Worktrees.SHARED : worktrees()) {
      case SHARED -> List.of();
      case ORCHESTRATOR_ISOLATED -> List.of(team().orchestrator().name());
      case FULLY_ISOLATED -> team().workers().stream().map(Member::name).toList();
    };
  }

  /** The owner of the workspace that a member works in: itself, or nobody for the run's own. */
  default Optional<String> owner(String member) {
    return Optional.of(member).filter(isolated()::contains);
  }

  /** Whether workers work at the same time. */
  default boolean isParallel() {
    return worktrees() == Team.Worktrees.FULLY_ISOLATED && team().mode() != Team.Mode.SEQUENTIAL;
  }

  /** How the requests of members with tools are answered. */
  PermissionPolicy permissions();

  /** The policy of one member's session: what both the run and the member allow. */
  default PermissionPolicy permissions(Member member) {
    return member.tools()
        ? member.permissions().map(permissions()::within).orElse(permissions())
        : PermissionPolicy.NO_TOOLS;
  }

  /** What a team of reviewers compares its start with; empty for the default branch. */
  Optional<String> base();

  /** This spec with another base, such as the commit that a name stood for in another clone. */
  RunSpec withBase(String ref);

  /** The ref that the work starts from; empty for {@code HEAD}. A run stores it as a commit. */
  Optional<String> start();

  /** Whether the work starts from the user's uncommitted changes too. */
  boolean includesUncommitted();

  /** This spec with the commit that its start stands for. */
  RunSpec withStart(String commit);

  /** Globs for untracked files to copy into the worktree. */
  List<String> copy();

  /** Commands that prepare the workspace, in order. */
  List<Check> setup();

  List<Check> gates();

  /** What the whole run may spend. */
  Budget budget();

  /** What any one turn may spend; a turn that reaches it ends the run. */
  Budget turnBudget();

  /** The longest that the run waits on usage limits without getting further; zero for never. */
  Duration maxUsageWait();

  /** The templates that take the place of built-in prompts, by name. */
  Map<String, String> prompts();

  /**
   * A setup command or a gate.
   *
   * @param shell whether the name is a command line; if not, it is that of a host's gate
   */
  record Check(String name, boolean shell, Duration timeLimit) {
    /** The review panel, which is the last gate of a run that has one. */
    public static final Check REVIEW = new Check("review panel", false, Duration.ofHours(2));

    public Check {
      Preconditions.notBlank(shell ? "the command" : "a gate's name", name);
      Preconditions.timeLimit("the time limit of '" + Excerpts.line(name, 60) + "'", timeLimit);
    }

    /** The name, shortened to fit a line. */
    public String label() {
      return Excerpts.line(name, 200);
    }
  }

  /** Builds a spec. Not thread-safe. */
  final class Builder {
    private final Team team;
    private final String goal;
    private final List<String> copy = new ArrayList<>();
    private final List<Check> setup = new ArrayList<>();
    private final List<Check> gates = new ArrayList<>();
    private final Map<String, String> prompts = new TreeMap<>();
    private final List<String> checkPaths = new ArrayList<>();
    private boolean allowTestChanges;
    private int maxIterations;
    private boolean inPlace;
    private Team.Worktrees worktrees;
    private boolean radar = true;
    private Optional<String> base = Optional.empty();
    private Optional<String> start = Optional.empty();
    private boolean uncommitted;
    private Budget budget = Budget.none();
    private Budget turnBudget = Budget.none();
    private Optional<Duration> maxUsageWait = Optional.empty();
    private @Nullable PermissionPolicy permissions;

    private Builder(Team team, String goal) {
      this.team = team;
      this.goal = goal;
      this.maxIterations = team.maxIterations();
      this.worktrees = team.worktrees();
    }

    /** By default the team's. */
    public Builder maxIterations(int limit) {
      maxIterations = limit;
      return this;
    }

    /** By default the team's. */
    public Builder worktrees(Team.Worktrees strategy) {
      worktrees = strategy;
      return this;
    }

    /** On by default. */
    public Builder radar(boolean on) {
      radar = on;
      return this;
    }

    public Builder inPlace(boolean inPlace) {
      this.inPlace = inPlace;
      return this;
    }

    /** By default {@code WORKSPACE} in a worktree, and {@code EDITS} in place. */
    public Builder permissions(PermissionPolicy policy) {
      permissions = policy;
      return this;
    }

    /** For a team that {@link Team#onlyReviews}; by default the project's default branch. */
    public Builder base(String ref) {
      base = Optional.of(ref);
      return this;
    }

    /** As {@code RunOptions.Builder.start}. */
    public Builder start(String ref) {
      start = Optional.of(ref);
      return this;
    }

    /** As {@code RunOptions.Builder.withUncommitted}. */
    public Builder withUncommitted() {
      uncommitted = true;
      return this;
    }

    public Builder budget(Budget budget) {
      this.budget = budget;
      return this;
    }

    public Builder turnBudget(Budget budget) {
      turnBudget = budget;
      return this;
    }

    /** By default 24 hours. */
    public Builder maxUsageWait(Duration bound) {
      maxUsageWait = Optional.of(bound);
      return this;
    }

    /** As {@code RunOptions.Builder.prompt}. */
    public Builder prompt(String name, String template) {
      TeamPrompts.check(name, template);
      prompts.put(name, template);
      return this;
    }

    /** As {@code RunOptions.Builder.checkPath}. */
    public Builder checkPath(String glob) {
      checkPaths.add(glob);
      return this;
    }

    /** As {@code RunOptions.Builder.allowTestChanges}. */
    public Builder allowTestChanges(boolean allow) {
      allowTestChanges = allow;
      return this;
    }

    public Builder copy(String glob) {
      copy.add(glob);
      return this;
    }

    public Builder setup(Check command) {
      setup.add(command);
      return this;
    }

    public Builder gate(Check gate) {
      gates.add(gate);
      return this;
    }

    /**
     * Throws {@link IllegalArgumentException}, naming the cause, for an empty goal or a bad limit.
     */
    public RunSpec build() {
      PermissionPolicy usual = inPlace ? PermissionPolicy.EDITS : PermissionPolicy.WORKSPACE;
      return new RunSpecValue(
          team,
          goal,
          maxIterations,
          inPlace,
          worktrees,
          radar,
          permissions == null ? usual : permissions,
          copy,
          setup,
          gates,
          budget,
          turnBudget,
          base,
          maxUsageWait,
          Optional.of(true).filter(any -> team.workers().stream().anyMatch(Member::isReviewer)),
          Optional.of(prompts).filter(any -> !prompts.isEmpty()),
          Optional.of(new RunSpecValue.Proof(checkPaths, allowTestChanges)),
          start,
          Optional.of(true).filter(any -> uncommitted));
    }
  }
}
