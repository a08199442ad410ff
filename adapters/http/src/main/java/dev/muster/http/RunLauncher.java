package dev.muster.http;

import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.team.domain.Team;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Sets a project's runs going with the host's options, and with the clients to ask. Blocks. */
final class RunLauncher {
  private final ServedProject project;
  private final Runnable changed;

  /** Until they have let go of what they hold. */
  private final Set<Run> launched = ConcurrentHashMap.newKeySet();

  /**
   * @param changed is told when a run has begun or ended, and must not block
   */
  RunLauncher(ServedProject project, Runnable changed) {
    this.project = project;
    this.changed = changed;
  }

  /** Starts a run. */
  Run start(Team team, Function<RunOptions.Builder, Run> how) {
    return launch(team, true, how);
  }

  /** Goes on with a run, which keeps the policy that it began with. */
  Run resume(Team team, Function<RunOptions.Builder, Run> how) {
    return launch(team, false, how);
  }

  private Run launch(Team team, boolean starts, Function<RunOptions.Builder, Run> how) {
    RunOptions.Builder options =
        project
            .runOptions()
            .orElseThrow(() -> Problem.conflict("this server only watches: it was given no agents"))
            .apply(team);
    awaitEnded();
    // A member may ask before the call that names the run has returned.
    CompletableFuture<String> id = new CompletableFuture<>();
    // A handler alone would turn a new run's default policy into asking.
    if (!starts || options.build().permissions().isPresent()) {
      options.permissionHandler(
          (member, call) -> project.permissions().ask(Optional.of(id.join()), member, call));
    }
    try {
      Run run = how.apply(options);
      id.complete(run.id());
      launched.add(run);
      run.result()
          .whenComplete(
              (result, failure) -> {
                launched.remove(run);
                changed.run();
              });
      changed.run();
      return run;
    } finally {
      id.cancel(false);
    }
  }

  /** A client hears of a run's end a moment before its agents are gone and it can go on. */
  private void awaitEnded() {
    launched.stream().filter(run -> run.state().result().isPresent()).forEach(Run::await);
  }
}
