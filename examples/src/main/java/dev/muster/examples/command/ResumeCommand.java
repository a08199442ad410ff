package dev.muster.examples.command;

import dev.muster.core.MusterException;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "resume",
    description = {
      "Go on with a run whose process died. No finished turn is repeated.",
      "Its goal, limits, budgets, policy and checks are those that it began with."
    },
    customSynopsis = "muster resume RUN --agent [MEMBER=]CMD [OPTIONS]",
    sortOptions = false)
final class ResumeCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin CommonOptions common = new CommonOptions();
  @Mixin AgentOptions agents = new AgentOptions();

  @Parameters(paramLabel = "RUN", description = "The run's id, as 'muster runs' lists it.")
  String id = "";

  @Option(
      names = "--team",
      order = 10,
      paramLabel = "NAME",
      description = "Refuse the run unless it began with this team's roster.")
  @Nullable String teamName;

  ResumeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Optional<Team> expected = Optional.ofNullable(teamName).map(Teams::named);
    RunWatcher watcher = new RunWatcher(terminal, common.project(), common.json);
    try (Muster muster = common.open()) {
      RunSummary run = find(muster);
      RunSpec spec =
          run.started()
              .orElseThrow(
                  () ->
                      new MusterException(
                          "run " + id + " cannot be read: " + run.problem().orElseThrow()))
              .spec();
      agents.requirePolicy(spec.permissions());
      Team team = expected.orElse(spec.team());
      RunOptions options = agents.forTeam(team).permissionHandler(watcher.prompt()).build();
      return watcher.watchResumed(
          () -> muster.resume(id, team, options),
          ResumeHint.of(muster, common, agents),
          run.outcome().isPresent());
    }
  }

  private RunSummary find(Muster muster) {
    return muster.runs().stream()
        .filter(run -> run.run().equals(id))
        .findFirst()
        .orElseThrow(
            () ->
                new MusterException(
                    "there is no run '"
                        + Text.line(id, 100)
                        + "' in this journal; "
                        + common.damage().orElse("'muster runs' lists them")));
  }
}
