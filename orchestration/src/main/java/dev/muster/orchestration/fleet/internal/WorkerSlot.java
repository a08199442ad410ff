package dev.muster.orchestration.fleet.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.JournalCalls;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.orchestration.WorkflowBridge;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.internal.TaskFailures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Opens a run on this machine, passes it tasks, and lets it go. Its fields belong to the scheduler.
 */
final class WorkerSlot implements WorkflowBridge.Slot {
  /** Fetches the run's commits and makes its effects. It blocks, and is safe to repeat. */
  interface Opener {
    PushingEffects open(
        FleetNotes.RunHosted note, PermissionHandler permissions, Consumer<RunEvent> activity);
  }

  private final Engine engine;
  private final String run;
  private final Opener opener;
  private final Consumer<RunInput> inputs;
  private final RelayedPermissions permissions = new RelayedPermissions();
  private final Map<Long, RemoteTask> tasks = new HashMap<>();
  private final CompletableFuture<Void> left = new CompletableFuture<>();
  private CompletableFuture<PushingEffects> effects =
      failedFuture(new MusterException("the run's workspace is not open on this worker"));
  private boolean leaving;

  WorkerSlot(Engine engine, String run, Opener opener, Consumer<RunInput> inputs) {
    this.engine = engine;
    this.run = run;
    this.opener = opener;
    this.inputs = inputs;
  }

  @Override
  public CompletionStage<RunInput.Answer> perform(RunEffect.Task task) {
    return engine.forHost(
        CompletableFuture.allOf()
            .thenComposeAsync(now -> begin(task), engine.scheduler())
            .exceptionallyCompose(
                failure ->
                    JournalCalls.isOutage(failure)
                        ? failedFuture(Failures.unwrap(failure))
                        : completedFuture(TaskFailures.answer(task, failure))));
  }

  private CompletableFuture<RunInput.Answer> begin(RunEffect.Task task) {
    if (leaving) {
      throw new MusterException("this worker has let go of the run");
    }
    RemoteTask remoteTask = new RemoteTask(engine, run);
    if (task instanceof RunEffect.OpenWorkspace || task instanceof RunEffect.TakeOver) {
      effects = endEffects(PushingEffects::release).thenCompose(gone -> open(remoteTask));
    }
    tasks.put(task.step(), remoteTask);
    return effects
        .thenComposeAsync(current -> current.perform(task, remoteTask), engine.scheduler())
        .whenCompleteAsync(
            (answer, failure) -> tasks.remove(task.step(), remoteTask), engine.scheduler());
  }

  private CompletableFuture<PushingEffects> open(RemoteTask remoteTask) {
    return new FleetNotes(engine)
        .find(run)
        .thenApply(
            found ->
                found.orElseThrow(
                    () -> new MusterException("the worker's journal has no run " + run)))
        .thenCompose(
            note ->
                remoteTask.retrying(
                    () -> opener.open(note, permissions, event -> relay(note.spec(), event))));
  }

  private void relay(RunSpec spec, RunEvent event) {
    if (event instanceof RunEvent.MemberActivity activity) {
      permissions.see(activity);
      // Each input costs the engine a round trip, and only these budgets have a use for it.
      boolean counted = spec.budget().tokens().isPresent() || spec.budget().cost().isPresent();
      if (counted
          && spec.isParallel()
          && activity.event() instanceof SessionEvent.UsageReported used) {
        inputs.accept(new RunInput.Spent(used.turn(), used.usage()));
      }
    }
  }

  @Override
  public void stop(long step) {
    engine
        .scheduler()
        .execute(() -> Optional.ofNullable(tasks.get(step)).ifPresent(RemoteTask::stop));
  }

  @Override
  public void permit(String request, boolean allowed) {
    permissions.answer(request, allowed);
  }

  @Override
  public CompletableFuture<Void> close() {
    return leave(PushingEffects::close);
  }

  @Override
  public CompletableFuture<Void> release() {
    return leave(PushingEffects::release);
  }

  CompletableFuture<Void> left() {
    return left;
  }

  private CompletableFuture<Void> leave(Function<PushingEffects, CompletionStage<Void>> how) {
    engine
        .scheduler()
        .execute(
            () -> {
              if (!leaving) {
                leaving = true;
                endEffects(how).thenRun(() -> left.complete(null));
              }
            });
    return engine.forHost(left);
  }

  /** Never fails. */
  private CompletableFuture<Void> endEffects(Function<PushingEffects, CompletionStage<Void>> how) {
    tasks.values().forEach(RemoteTask::abandon);
    return Futures.allSettled(List.of(effects.thenComposeAsync(how, engine.scheduler())));
  }
}
