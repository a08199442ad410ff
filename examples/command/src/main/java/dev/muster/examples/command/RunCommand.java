package dev.muster.examples.command;

import dev.muster.acp.AcpAgent;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.reflect.domain.FixGoal;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.ReviewFiles;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Run a team on a goal, and leave its work on a branch.",
    customSynopsis = {
      "muster run --agent [MEMBER=]CMD [OPTIONS] GOAL",
      "       muster run --temporal HOST:PORT [OPTIONS] GOAL"
    },
    sortOptions = false,
    footer = {
      "",
      "D is a duration: 500ms, 30s, 10m or 2h.",
      "",
      "Example:",
      "  muster run --agent 'opencode acp' --verify 'npm test' 'Fix the date parser'"
    })
final class RunCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin CommonOptions common = new CommonOptions();
  @Mixin AgentOptions agents = new AgentOptions();
  @Mixin TeamChoice choice = new TeamChoice();
  @Mixin FleetOptions fleet = new FleetOptions();
  @Mixin BudgetOptions budgets = new BudgetOptions();
  @Mixin WaitOptions waits = new WaitOptions();
  @Mixin CheckOptions checks = new CheckOptions();

  // Not required of picocli, which would report a missing goal ahead of the option that hid it.
  @Parameters(
      paramLabel = "GOAL",
      arity = "0..1",
      description = "What the team is to achieve; - reads it from standard input.")
  @Nullable String goal;

  @Option(
      names = "--max",
      order = 11,
      paramLabel = "N",
      description = "The most iterations. Default: the team's.")
  @Nullable Integer max;

  @Option(
      names = "--no-max",
      order = 12,
      description = "No limit on iterations. Needs --max-time or --max-tokens.")
  boolean noMax;

  @Option(
      names = "--start",
      order = 14,
      paramLabel = "REF",
      description = "The branch, tag or commit that the work begins from. Default: HEAD.")
  @Nullable String start;

  @Option(
      names = "--with-uncommitted",
      order = 15,
      description = "Begin from your uncommitted work, which is then no part of the run's change.")
  boolean withUncommitted;

  @Option(
      names = "--in-place",
      order = 23,
      description = "Work in your own checkout, with no branch.")
  boolean inPlace;

  @Option(
      names = "--worktrees",
      order = 24,
      paramLabel = "STRATEGY",
      description = "shared, orchestrator-isolated or fully-isolated. Default: the team's.")
  @Nullable String worktrees;

  @Option(
      names = "--no-radar",
      order = 25,
      description = "Do not warn isolated workers of collisions.")
  boolean noRadar;

  @Option(
      names = "--review",
      order = 84,
      description = "On a fleet: the worker's panel of reviewers must approve the change.")
  boolean review;

  @Option(
      names = "--fix",
      order = 26,
      paramLabel = "FILE",
      description = "In place of GOAL: fix the findings in a review's JSON.")
  @Nullable Path fix;

  RunCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    String text = goalText();
    TeamChoice.Chosen chosen = choice.choose(common.project());
    Team team = chosen.team();
    boolean onFleet = fleet.isGiven();
    if (review && !onFleet) {
      throw new IllegalArgumentException("--review goes with --temporal; here, use --reviewer");
    }
    RunWatcher watcher = new RunWatcher(terminal, common.project(), common.json);
    RunOptions.Builder options =
        (onFleet ? agents.forFleet(team) : agents.forTeam(team)).inPlace(inPlace);
    if (options.build().permissions().isPresent()) {
      options.permissionHandler(watcher.prompt());
    }
    choice.apply(options);
    if (start != null) {
      options.start(start);
    }
    if (withUncommitted) {
      options.withUncommitted();
    }
    if (max != null) {
      options.maxIterations(max);
    }
    if (noMax) {
      if (max != null) {
        throw new IllegalArgumentException("--max and --no-max contradict each other; keep one");
      }
      options.noIterationLimit();
    }
    if (worktrees != null) {
      options.worktrees(Team.Worktrees.parse(worktrees));
    }
    if (noRadar) {
      options.noRadar();
    }
    checks.apply(waits.apply(budgets.apply(options)));
    chosen.notes().forEach(note -> terminal.err().println(TerminalText.escape(note)));
    if (onFleet) {
      if (review) {
        // Only the wish for a panel travels. This reviewer is never started.
        Reviewer placeholder = Reviewer.builder("worker", AcpAgent.commandLine("false")).build();
        options.review(ReviewOptions.builder().reviewer(placeholder).build());
      }
      return new FleetClient(terminal, common, fleet)
          .watch(joined -> joined.start(team, text, options.build()), watcher.onFleet()::watch);
    }
    try (Muster muster = agents.open(common)) {
      return watcher
          .on(muster)
          .watch(
              () -> muster.start(team, text, options.build()), RunHints.of(common, agents.words()));
    }
  }

  private String goalText() {
    if (fix != null) {
      if (goal != null) {
        throw new IllegalArgumentException("--fix takes the place of the goal; give one of them");
      }
      return FixGoal.ofKnown(ReviewFiles.open(fix));
    }
    if (goal == null) {
      throw new IllegalArgumentException(
          "no goal was given; say in quotes what the team is to achieve");
    }
    if (!goal.equals("-")) {
      return goal;
    }
    if (PermissionPolicy.ASK.label().equals(agents.permissions)) {
      throw new IllegalArgumentException(
          "--permissions ask needs standard input for your answers; give the goal as an argument");
    }
    return terminal.readInput(4 * RunSpec.GOAL_LIMIT);
  }
}
