package dev.muster.orchestration.run.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Failures;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.internal.CommandGate;
import dev.muster.orchestration.gate.internal.RunningCheck;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.spi.RunEffects;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Carries out a run's effects in this process. Its fields belong to the scheduler. */
final class LocalEffects implements RunEffects {
  private final Engine engine;
  private final Project project;
  private final String run;
  private final RunSpec spec;
  private final Cast cast;
  private final MemberSessions members;
  private final Map<Long, Running> running = new LinkedHashMap<>();
  private @Nullable Workspace workspace;

  private record Running(
      CompletableFuture<Void> stopped, CompletableFuture<RunInput.Answer> answer) {}

  private record GateContext(String run, Path folder, int iteration) implements Gate.Context {}

  LocalEffects(
      Engine engine, Project project, String run, RunSpec spec, Cast cast, MemberSessions members) {
    this.engine = engine;
    this.project = project;
    this.run = run;
    this.spec = spec;
    this.cast = cast;
    this.members = members;
  }

  @Override
  public CompletionStage<RunInput.Answer> perform(RunEffect.Task task) {
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    CompletableFuture<RunInput.Answer> answer = begin(task, stopped);
    running.put(task.step(), new Running(stopped, answer));
    return answer.whenCompleteAsync(
        (done, failure) -> running.remove(task.step()), engine.scheduler());
  }

  private CompletableFuture<RunInput.Answer> begin(
      RunEffect.Task task, CompletableFuture<Void> stopped) {
    long step = task.step();
    if (task instanceof RunEffect.OpenWorkspace) {
      return open(step);
    }
    if (task instanceof RunEffect.TakeOver e) {
      return takeOver(e);
    }
    Workspace place = requireNonNull(workspace, "the workspace is not open");
    Path folder = Path.of(place.site().folder());
    if (task instanceof RunEffect.TakeTurn e) {
      return members.turn(e, folder, stopped);
    }
    if (task instanceof RunEffect.SaveWork e) {
      return blocking(
          () ->
              new RunInput.Saved(
                  step, place.save(e.message(), e.member().isPresent()), place.takeNotices()));
    }
    if (task instanceof RunEffect.ReadDiff e) {
      return blocking(() -> new RunInput.DiffRead(step, place.diff(e.limit())));
    }
    if (task instanceof RunEffect.RunSetup e) {
      return check(
          step,
          e.command(),
          () -> completedFuture(CommandGate.run(e.command().name(), folder)),
          stopped);
    }
    if (task instanceof RunEffect.CheckGate e) {
      Gate gate = cast.gates().get(e.gate());
      return check(
          step,
          spec.gates().get(e.gate()),
          () -> gate.check(new GateContext(run, folder, e.iteration())),
          stopped);
    }
    throw new AssertionError("no driver for " + task);
  }

  private CompletableFuture<RunInput.Answer> open(long step) {
    record Opened(Workspace workspace, RunInput.Answer answer) {}
    return blocking(
            () -> {
              Workspace made = project.open(run, spec);
              return new Opened(
                  made, new RunInput.WorkspaceOpened(step, made.site(), made.takeNotices()));
            })
        .thenApplyAsync(
            opened -> {
              workspace = opened.workspace();
              return opened.answer();
            },
            engine.scheduler());
  }

  private CompletableFuture<RunInput.Answer> takeOver(RunEffect.TakeOver task) {
    RunInput.Answer done = new RunInput.TakenOver(task.step());
    if (task.site().isEmpty()) {
      return blocking(
          () -> {
            project.discard(run, spec);
            return done;
          });
    }
    Site site = task.site().get();
    return CompletableFuture.allOf(
            task.members().stream()
                .map(member -> members.session(member, Path.of(site.folder())))
                .toArray(CompletableFuture<?>[]::new))
        .thenCompose(
            quiet -> blocking(() -> project.reopen(run, spec, site, task.latest().orElseThrow())))
        .thenApplyAsync(
            reopened -> {
              workspace = reopened;
              return done;
            },
            engine.scheduler());
  }

  private <T> CompletableFuture<T> blocking(Callable<T> work) {
    return BlockingCall.start(engine.executor(), work).result();
  }

  private CompletableFuture<RunInput.Answer> check(
      long step,
      RunSpec.Check check,
      Callable<CompletionStage<CheckResult>> work,
      CompletableFuture<Void> stopped) {
    RunningCheck running = new RunningCheck(engine, check.timeLimit(), work);
    stopped.thenRun(() -> running.stop("was stopped"));
    return running.result().thenApply(result -> new RunInput.Checked(step, result));
  }

  @Override
  public void stop(long step) {
    Running task = running.get(step);
    if (task != null) {
      task.stopped().complete(null);
    }
  }

  @Override
  public CompletionStage<Void> close() {
    return stopAll()
        .thenComposeAsync(settled -> members.close(true), engine.scheduler())
        .thenRun(this::leave);
  }

  @Override
  public CompletionStage<Void> release() {
    // Sessions first, so that a running turn is recorded as interrupted and not as aborted.
    return CompletableFuture.allOf(members.close(false), stopAll()).thenRun(this::leave);
  }

  private void leave() {
    Workspace place = workspace;
    if (place != null) {
      cast.checkpoints()
          .ifPresent(checkpoints -> checkpoints.release(Path.of(place.site().folder())));
    }
  }

  private CompletableFuture<Void> stopAll() {
    List.copyOf(running.keySet()).forEach(this::stop);
    return Failures.allSettled(running.values().stream().map(Running::answer).toList());
  }
}
