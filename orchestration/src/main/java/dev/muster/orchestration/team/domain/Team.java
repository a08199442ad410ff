package dev.muster.orchestration.team.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.text.internal.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** An orchestrator, its workers, and the rules that they work by. Immutable, and equal by value. */
public sealed interface Team permits TeamValue {
  static Builder builder(String name) {
    return new Builder(name);
  }

  String name();

  /** How the members take turns. */
  Mode mode();

  /** Who works in which worktree, unless the caller says otherwise. */
  Worktrees worktrees();

  /** Plans each iteration, and judges it unless there is an evaluator. */
  Member orchestrator();

  /** In roster order, which is the order in which they work if they share a worktree. */
  List<Member> workers();

  /**
   * Whether the workers are specialists, to be assigned only if the goal needs them. Otherwise a
   * run in {@link Mode#REFLECT} mode cannot complete until each has had a successful turn.
   */
  boolean workersOnCall();

  /** The name of the worker whose approval a run needs. */
  Optional<String> approver();

  /** Judges each iteration with a score, in the orchestrator's place. */
  Optional<Member> evaluator();

  /** The lowest score, from 0 to 1, that counts as the evaluator's verdict of complete. */
  double passScore();

  /** The limit on iterations, unless the caller sets one. */
  int maxIterations();

  /** Tells the orchestrator who should do what. Every plan and judge prompt repeats it. */
  String routing();

  /** Given to every member with its own prompt. */
  String sharedContext();

  /** The orchestrator, the workers, then the evaluator. */
  default List<Member> members() {
    return Stream.of(Stream.of(orchestrator()), workers().stream(), evaluator().stream())
        .flatMap(Function.identity())
        .toList();
  }

  /** The members that its mode gives turns. The others need no agent, and take no message. */
  default List<Member> speakers() {
    return switch (mode()) {
      case BROADCAST, SEQUENTIAL -> workers();
      case ORCHESTRATOR -> Stream.concat(Stream.of(orchestrator()), workers().stream()).toList();
      case REFLECT -> members();
    };
  }

  /** The member of this name, in any letter case. */
  default Optional<Member> member(String name) {
    String key = Names.key(name);
    return members().stream().filter(member -> Names.key(member.name()).equals(key)).findFirst();
  }

  /**
   * Whether every worker is a {@linkplain Member#isReviewer reviewer}, so that it is given a change
   * to review.
   */
  default boolean onlyReviews() {
    return workers().stream().allMatch(Member::isReviewer);
  }

  /** The same team under another name, as for a second goal at the same time. */
  default Team withName(String name) {
    return new TeamValue(
        name,
        orchestrator(),
        workers(),
        approver(),
        evaluator(),
        passScore(),
        maxIterations(),
        routing(),
        sharedContext(),
        mode(),
        worktrees(),
        Optional.of(workersOnCall()));
  }

  /**
   * The same team, with this member in place of the one that has its name.
   *
   * @throws IllegalArgumentException if none has
   */
  default Team withMember(Member changed) {
    Member old =
        member(changed.name())
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "the team '" + name() + "' has no member '" + changed.name() + "'"));
    UnaryOperator<Member> swap = member -> member.equals(old) ? changed : member;
    return new TeamValue(
        name(),
        swap.apply(orchestrator()),
        workers().stream().map(swap).toList(),
        approver(),
        evaluator().map(swap),
        passScore(),
        maxIterations(),
        routing(),
        sharedContext(),
        mode(),
        worktrees(),
        Optional.of(workersOnCall()));
  }

  /** How a team's members take turns. More modes may be added. */
  enum Mode {
    /** Every worker is given the goal. */
    BROADCAST,
    /** Each worker is given the goal and the answer of the one before it. */
    SEQUENTIAL,
    /** The orchestrator plans, the workers work, and it sums up once; or it answers by itself. */
    ORCHESTRATOR,
    /**
     * Plan, work and judge, again and again, until the goal is met. A scripted team needs the words
     * that the prompts ask for: a plan has blocks from a line <code>&#64;worker:NAME</code> to a
     * line <code>&#64;end</code>, and the judge and any approver end with a line {@code
     * [[GROUP_REFLECT_COMPLETE]]} or {@code [[NEEDS_ITERATION]]}.
     */
    REFLECT;

    /** The name in lower case, as files and the command line write it. */
    public String label() {
      return EnumLabels.of(this);
    }

    /**
     * The mode with this label, in any letter case.
     *
     * @throws IllegalArgumentException with the labels, if there is none
     */
    public static Mode parse(String label) {
      return EnumLabels.parse("mode", values(), label);
    }
  }

  /** Who works in which worktree. */
  enum Worktrees {
    /** Everyone works in the run's worktree, one at a time. */
    SHARED,
    /** The orchestrator has a worktree of its own, and the workers share the run's. */
    ORCHESTRATOR_ISOLATED,
    /** Every worker has a worktree of its own. They work at once, and their work is merged. */
    FULLY_ISOLATED;

    /** The name in lower case with hyphens, as files and the command line write it. */
    public String label() {
      return EnumLabels.of(this);
    }

    /**
     * The strategy with this label, in any letter case, with hyphens, underscores or spaces.
     *
     * @throws IllegalArgumentException with the labels, if there is none
     */
    public static Worktrees parse(String label) {
      return EnumLabels.parse("worktree strategy", values(), label);
    }
  }

  /** Builds a team. Not thread-safe. */
  final class Builder {
    private final String name;
    private final List<Member> workers = new ArrayList<>();
    private Optional<Member> orchestrator = Optional.empty();
    private Optional<String> approver = Optional.empty();
    private Optional<Member> evaluator = Optional.empty();
    private double passScore = 0.9;
    private int maxIterations = 5;
    private String routing = "";
    private String sharedContext = "";
    private Mode mode = Mode.REFLECT;
    private Worktrees worktrees = Worktrees.SHARED;
    private boolean workersOnCall;

    private Builder(String name) {
      this.name = name;
    }

    /** {@link Mode#REFLECT} by default. */
    public Builder mode(Mode mode) {
      this.mode = requireNonNull(mode, "mode");
      return this;
    }

    /** {@link Worktrees#SHARED} by default. */
    public Builder worktrees(Worktrees strategy) {
      worktrees = requireNonNull(strategy, "strategy");
      return this;
    }

    /** By default a member named {@code orchestrator}, with tools only in orchestrator mode. */
    public Builder orchestrator(Member member) {
      orchestrator = Optional.of(member);
      return this;
    }

    /** Adds a worker at the end of the roster. */
    public Builder worker(Member member) {
      workers.add(requireNonNull(member, "member"));
      return this;
    }

    /** Lets a run complete without a turn from every worker; off by default. */
    public Builder workersOnCall(boolean onCall) {
      workersOnCall = onCall;
      return this;
    }

    /** Names the worker that is shown the diff and must approve; by default there is none. */
    public Builder approver(String worker) {
      approver = Optional.of(worker);
      return this;
    }

    /** Gives the judging to a member of its own; by default the orchestrator judges. */
    public Builder evaluator(Member member) {
      evaluator = Optional.of(member);
      return this;
    }

    /** 0.9 by default. */
    public Builder passScore(double score) {
      passScore = score;
      return this;
    }

    /** 5 by default. */
    public Builder maxIterations(int limit) {
      maxIterations = limit;
      return this;
    }

    public Builder routing(String text) {
      routing = requireNonNull(text, "text");
      return this;
    }

    public Builder sharedContext(String text) {
      sharedContext = requireNonNull(text, "text");
      return this;
    }

    /** Throws {@link IllegalArgumentException}, naming the cause, if the team could not work. */
    public Team build() {
      Member usual = Member.of("orchestrator", "");
      return new TeamValue(
          name,
          orchestrator.orElse(mode == Mode.ORCHESTRATOR ? usual : usual.withoutTools()),
          workers,
          approver,
          evaluator,
          passScore,
          maxIterations,
          routing,
          sharedContext,
          mode,
          worktrees,
          Optional.of(workersOnCall));
    }
  }
}
