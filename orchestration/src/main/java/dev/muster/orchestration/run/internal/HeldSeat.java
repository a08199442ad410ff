package dev.muster.orchestration.run.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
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
import dev.muster.orchestration.workspace.internal.HeldProject;
import dev.muster.orchestration.workspace.internal.SharedRepository;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes hold of a run on this machine, and lets it go. Its fields belong to the scheduler. */
final class HeldSeat implements WorkflowBridge.Seat {
  record Terms(
      String run,
      long epoch,
      BiFunction<RunSpec, PermissionHandler, Cast> casting,
      Consumer<RunInput> inputs) {}

  private final Engine engine;
  private final Runs runs;
  private final SharedRepository repository;
  private final Terms terms;
  private final RelayedPermissions permissions = new RelayedPermissions();
  private final Map<Long, Errand> errands = new HashMap<>();
  private final CompletableFuture<Void> left = new CompletableFuture<>();
  private CompletableFuture<MovableEffects> effects =
      failedFuture(new MusterException("the run's workspace is not open on this worker"));
  private boolean leaving;

  HeldSeat(Engine engine, Runs runs, SharedRepository repository, Terms terms) {
    this.engine = engine;
    this.runs = runs;
    this.repository = repository;
    this.terms = terms;
  }

  @Override
  public CompletionStage<RunInput.Answer> perform(RunEffect.Task task) {
    return engine.forHost(
        scheduled(() -> begin(task))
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
    Errand errand = new Errand(engine, terms.run());
    if (task instanceof RunEffect.OpenWorkspace || task instanceof RunEffect.TakeOver) {
      effects = letGo(MovableEffects::release).thenCompose(gone -> takeHold(errand));
    }
    errands.put(task.step(), errand);
    return effects
        .thenComposeAsync(held -> held.perform(task, errand), engine.scheduler())
        .whenCompleteAsync(
            (answer, failure) -> errands.remove(task.step(), errand), engine.scheduler());
  }

  private CompletableFuture<MovableEffects> takeHold(Errand errand) {
    return Hosted.find(engine, terms.run())
        .thenApply(
            found ->
                found.orElseThrow(
                    () -> new MusterException("the worker's journal has no run " + terms.run())))
        .thenCompose(note -> errand.patiently(() -> hold(note)));
  }

  private MovableEffects hold(Hosted.RunHosted note) {
    // The base's name means something only in the clone where the run began.
    RunSpec spec = note.fork().map(fork -> note.spec().withBase(fork.commit())).orElse(note.spec());
    Cast cast = terms.casting().apply(spec, permissions);
    cast.agents().values().stream().distinct().forEach(Agent::check);
    HeldProject project = new HeldProject(repository, terms.run(), note.base(), terms.epoch());
    project.check(spec);
    return new MovableEffects(
        note,
        project,
        activity ->
            runs.effects(
                project, terms.run(), spec, cast, activity.andThen(event -> relay(spec, event))));
  }

  private void relay(RunSpec spec, RunEvent event) {
    if (event instanceof RunEvent.MemberActivity activity) {
      permissions.see(activity);
      // Each input costs the engine a round trip, and only these budgets have a use for it.
      boolean counted = spec.budget().tokens().isPresent() || spec.budget().cost().isPresent();
      if (counted
          && spec.isParallel()
          && activity.event() instanceof SessionEvent.UsageReported used) {
        terms.inputs().accept(new RunInput.Spent(used.turn(), used.usage()));
      }
    }
  }

  @Override
  public void stop(long step) {
    engine
        .scheduler()
        .execute(() -> Optional.ofNullable(errands.get(step)).ifPresent(Errand::stop));
  }

  @Override
  public void permit(String request, boolean allowed) {
    permissions.answer(request, allowed);
  }

  @Override
  public CompletableFuture<Void> close() {
    return leave(MovableEffects::close);
  }

  @Override
  public CompletableFuture<Void> release() {
    return leave(MovableEffects::release);
  }

  CompletableFuture<Void> left() {
    return left;
  }

  private CompletableFuture<Void> leave(Function<MovableEffects, CompletionStage<Void>> how) {
    engine
        .scheduler()
        .execute(
            () -> {
              if (!leaving) {
                leaving = true;
                letGo(how).thenRun(() -> left.complete(null));
              }
            });
    return engine.forHost(left);
  }

  /** Never fails. */
  private CompletableFuture<Void> letGo(Function<MovableEffects, CompletionStage<Void>> how) {
    errands.values().forEach(Errand::abandon);
    return Futures.allSettled(List.of(effects.thenComposeAsync(how, engine.scheduler())));
  }

  private <T> CompletableFuture<T> scheduled(Supplier<CompletableFuture<T>> work) {
    return CompletableFuture.allOf().thenComposeAsync(ready -> work.get(), engine.scheduler());
  }
}
