package dev.muster.orchestration;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.spi.Summariser;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.orchestration.apply.domain.WorkChange;
import dev.muster.orchestration.fleet.internal.FleetBridge;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.internal.ActiveRuns;
import dev.muster.orchestration.run.internal.ReviewGate;
import dev.muster.orchestration.run.internal.RunBindings;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.internal.ProjectFolders;
import dev.muster.review.ReviewOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * What a {@link Muster} gives each of its runs, unless the run's options say otherwise.
 *
 * @param agent that of members who are given no other
 * @param review the panel of runs that are given no other
 */
record RunDefaults(
    Optional<Agent> agent,
    List<TurnHook> hooks,
    Optional<Summariser> summariser,
    Optional<ReviewOptions> review,
    boolean checkpointsTurns,
    ProjectServices services)
    implements FleetBridge.OptionsReader {
  @Override
  public RunSpec spec(Team team, String goal, RunOptions options) {
    return options.spec(team, goal, review);
  }

  @Override
  public RunBindings bind(RunSpec spec, RunOptions options) {
    return options.bind(spec, this);
  }

  @Override
  public Optional<PermissionHandler> permissionHandler(RunOptions options) {
    return options.permissionHandler();
  }

  Optional<Checkpoints> checkpoints() {
    return checkpointsTurns ? services.checkpointsIfStored() : Optional.empty();
  }

  Optional<ProjectFolders> folders() {
    return services.folders();
  }

  Optional<Path> radarScratch() {
    return folders().map(folders -> folders.state().root().resolve("radar"));
  }

  ReviewGate.Services panel() {
    return new ReviewGate.Services(
        services::panel, services.store().events(), services.store().reviews()::add);
  }

  Run goOn(ActiveRuns runs, String run, Instruction instruction, RunOptions options) {
    runs.requireOpen();
    String text = instruction.text();
    if (!instruction.comments().isEmpty()) {
      WorkChange change = services.changes().read(run, OptionalInt.empty(), false);
      text = (text + "\n\n" + LineComments.describe(instruction.comments(), change)).strip();
    }
    RunInput.UserAnswer answer = options.answer(text, instruction.mergesUsersWork());
    return runs.goOn(run, answer, spec -> bind(spec, options));
  }

  /** A run that only stops needs no gate, and of an agent only that it ends what is left of it. */
  RunResult cancel(ActiveRuns runs, String run) {
    Agent any =
        agent.orElse(
            context -> {
              throw new MusterException("the run is being cancelled");
            });
    return runs.cancel(
        run,
        spec ->
            new RunBindings(
                spec.team().members().stream().collect(Collectors.toMap(Member::name, one -> any)),
                Map.of(),
                List.of(),
                SessionLimits.defaults(),
                Optional.of((member, call) -> CompletableFuture.completedFuture(false)),
                hooks,
                Optional.empty(),
                checkpoints(),
                Optional.empty(),
                folders(),
                Optional.empty()));
  }
}
