package dev.muster.examples.command;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.muster.http.MusterServer;
import dev.muster.http.ServedProject;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.team.domain.Team;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Serve the live page and the HTTP API. With no --agent, it only watches.",
    sortOptions = false,
    footer = {"", "Example:", "  muster serve --agent 'opencode acp' --permissions ask"})
final class ServeCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin CommonOptions common = new CommonOptions();
  @Mixin AgentOptions agents = new AgentOptions();
  @Mixin UserTeams userTeams = new UserTeams();
  @Mixin BudgetOptions budgets = new BudgetOptions();
  @Mixin WaitOptions waits = new WaitOptions();
  @Mixin CheckOptions checks = new CheckOptions();

  @Option(
      names = "--port",
      order = 10,
      paramLabel = "N",
      description = "The port on 127.0.0.1. Default: any that is free.")
  int port;

  @Option(
      names = "--base",
      order = 11,
      paramLabel = "REF",
      description =
          "What the worktrees' changes are measured from, and what a team of reviewers reviews from.")
  @Nullable String base;

  ServeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    MusterServer.Builder builder = MusterServer.builder().port(port);
    Presets presets = userTeams.presets(common.project());
    boolean onlyWatches =
        agents.words().isEmpty()
            && agents.permissions == null
            && !budgets.isGiven()
            && !waits.isGiven()
            && !checks.needsRuns();
    Optional<Function<Team, RunOptions.Builder>> runs =
        onlyWatches ? Optional.empty() : Optional.of(runOptions(presets));
    common.requireJournal();
    try (Muster muster = agents.open(common);
        MusterServer server = builder.project(project(muster, presets, runs)).start()) {
      String page = server.page().toString();
      terminal
          .out()
          .println(common.json ? JsonNodeFactory.instance.objectNode().put("page", page) : page);
      terminal.out().flush();
      terminal
          .err()
          .println(
              onlyWatches
                  ? "Watching; to start runs from the page, give --agent. Press Ctrl-C to stop."
                  : "Serving. Ctrl-C stops it, and cancels the runs that are not paused.");
      terminal.stop().join();
      return ExitCodes.SUCCESS;
    }
  }

  private ServedProject project(
      Muster muster, Presets presets, Optional<Function<Team, RunOptions.Builder>> runs) {
    ServedProject.Builder project =
        ServedProject.builder(muster, common.project()).presets(presets);
    Path scratch = common.stateFolder().resolve("radar");
    String ref = base;
    project.radar(radar -> checks.apply(ref == null ? radar : radar.base(ref)).scratch(scratch));
    // The page's dismissals count for the panel of each later run too.
    AtomicReference<ServedProject> served = new AtomicReference<>();
    runs.ifPresent(
        usual ->
            project.runOptions(
                team -> {
                  RunOptions.Builder options = usual.apply(team);
                  agents.panel(requireNonNull(served.get()).dismissed()).ifPresent(options::review);
                  return ref != null && team.onlyReviews() ? options.base(ref) : options;
                }));
    served.set(project.dismissedIn(common.stateFolder().resolve("dismissed.json")).build());
    return requireNonNull(served.get());
  }

  /** What would be wrong with every run is refused now. */
  private Function<Team, RunOptions.Builder> runOptions(Presets presets) {
    UnaryOperator<RunOptions.Builder> limited =
        options -> checks.apply(waits.apply(budgets.apply(options)));
    RunOptions unused = limited.apply(RunOptions.builder()).build();
    List<Team> teams = presets.list().presets().stream().map(Preset::team).toList();
    return agents.forTeams(teams).andThen(limited);
  }
}
