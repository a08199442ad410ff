package dev.muster.orchestration.run.internal;

import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Futures;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.WorkflowBridge;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.internal.SharedRepository;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Lends a project's parts to another engine, and takes them back when Muster closes. */
public final class Hosting implements WorkflowBridge {

  private static final Duration REMOTE_LIMIT = Duration.ofSeconds(15);

  /** What run options say, which only their own package can read. */
  public record Reader(
      Specs specs,
      BiFunction<RunSpec, RunOptions, Cast> casts,
      Function<RunOptions, Optional<PermissionHandler>> handlers) {}

  /** Makes a run's spec. */
  public interface Specs {
    RunSpec of(Team team, String goal, RunOptions options);
  }

  private final Engine engine;
  private final Runs runs;
  private final SharedRepository repository;
  private final Reader reader;
  private final Set<HeldSeat> seats = ConcurrentHashMap.newKeySet();
  private final Set<FollowedRun> followed = ConcurrentHashMap.newKeySet();

  public Hosting(Engine engine, Runs runs, SharedRepository repository, Reader reader) {
    this.engine = engine;
    this.runs = runs;
    this.repository = repository;
    this.reader = reader;
  }

  @Override
  public void check() {
    BlockingCall<Boolean> call =
        BlockingCall.start(
            engine.executor(),
            () -> {
              repository.check();
              return true;
            });
    try {
      engine.scheduler().await(engine.within(REMOTE_LIMIT, repository.name(), call::result));
    } finally {
      call.interrupt();
    }
  }

  @Override
  public RunEvent.RunStarted prepare(Team team, String goal, RunOptions options) {
    RunSpec spec = reader.specs().of(team, goal, options);
    if (spec.inPlace()) {
      throw new IllegalArgumentException(
          "a run on a fleet cannot work in place, since your checkout is not on its worker");
    }
    if (spec.permissions() == PermissionPolicy.ASK && reader.handlers().apply(options).isEmpty()) {
      throw new IllegalArgumentException("the ask policy needs a permission handler");
    }
    String run = runs.newId();
    String start = repository.offer(run, spec);
    Hosted.RunHosted note =
        new Hosted.RunHosted(
            spec,
            start,
            repository.fork(spec, start),
            repository.local().id().map(ProjectId::ofAnyClone));
    await(() -> Hosted.store(engine, run, note));
    return new RunEvent.RunStarted(run, spec, engine.scheduler().now());
  }

  @Override
  public boolean isUnfinished(String run) {
    return !await(log(run)::state).isOver();
  }

  private RunLog log(String run) {
    RunLog log =
        runs.log(run)
            .orElseThrow(
                () ->
                    new UnknownIdException(
                        "there is no run '"
                            + Excerpts.line(run, 100)
                            + "' of this project in this journal"));
    if (await(() -> Hosted.find(engine, run)).isEmpty()) {
      throw new MusterException("run " + run + " was not started on a fleet");
    }
    return log;
  }

  @Override
  public Run follow(String run, RunOptions options, Link link) {
    RunLog log = log(run);
    FollowedRun follower =
        new FollowedRun(engine, log, link, reader.handlers().apply(options), repository::fetch);
    followed.add(follower);
    follower.result().whenComplete((result, failure) -> followed.remove(follower));
    await(() -> log.events().thenCompose(known -> follower.begin(known.size())));
    return follower;
  }

  @Override
  public Seat seat(
      String run,
      long epoch,
      BiConsumer<RunSpec, RunOptions.Builder> options,
      Consumer<RunInput> inputs) {
    HeldSeat seat =
        new HeldSeat(
            engine,
            runs,
            repository,
            new HeldSeat.Terms(
                run,
                epoch,
                (spec, handler) -> {
                  RunOptions.Builder builder = RunOptions.builder().permissionHandler(handler);
                  options.accept(spec, builder);
                  return reader.casts().apply(spec, builder.build());
                },
                inputs));
    seats.add(seat);
    seat.left().thenRun(() -> seats.remove(seat));
    return seat;
  }

  /** Completes when every seat has let go. Never fails. */
  public CompletableFuture<Void> shutDown() {
    followed.forEach(FollowedRun::shutDown);
    return Futures.allSettled(List.copyOf(seats).stream().map(HeldSeat::release).toList());
  }

  private <T> T await(Supplier<CompletionStage<T>> call) {
    return engine.journalCalls().await(call);
  }
}
