package dev.muster.orchestration.fleet.internal;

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
import dev.muster.orchestration.run.internal.ActiveRuns;
import dev.muster.orchestration.run.internal.RunArchive;
import dev.muster.orchestration.run.internal.RunBindings;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.internal.Fork;
import dev.muster.orchestration.workspace.internal.GitProject;
import dev.muster.orchestration.workspace.internal.PatchReader;
import dev.muster.orchestration.workspace.internal.UserRepository;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Lends this machine's clone of a project to another engine, until Muster closes. */
public final class FleetBridge implements WorkflowBridge {
  private static final Duration REMOTE_LIMIT = Duration.ofSeconds(15);

  /** Gives what run options say, which only their own package can read. */
  public interface OptionsReader {
    RunSpec spec(Team team, String goal, RunOptions options);

    RunBindings bind(RunSpec spec, RunOptions options);

    Optional<PermissionHandler> permissionHandler(RunOptions options);
  }

  private final Engine engine;
  private final ActiveRuns runs;
  private final RunArchive archive;
  private final GitProject project;
  private final Optional<String> remote;
  private final OptionsReader reader;
  private final FleetNotes notes;
  private final Set<WorkerSlot> slots = ConcurrentHashMap.newKeySet();
  private final Set<FollowedRun> followed = ConcurrentHashMap.newKeySet();

  /**
   * @param remote without one, a run's commits stay in the clone that made them
   */
  public FleetBridge(
      ActiveRuns runs,
      RunArchive archive,
      GitProject project,
      Optional<String> remote,
      OptionsReader reader) {
    this.engine = runs.store().engine();
    this.runs = runs;
    this.archive = archive;
    this.project = project;
    this.remote = remote;
    this.reader = reader;
    this.notes = new FleetNotes(engine);
  }

  @Override
  public void check() {
    BlockingCall<Boolean> call =
        BlockingCall.start(
            engine.executor(),
            () -> {
              UserRepository clone = project.repository();
              remoteOf(clone).ifPresent(there -> there.check(clone.head()));
              return true;
            });
    try {
      String what = remote.map(GitRemote::name).orElse("the project");
      engine.scheduler().await(engine.within(REMOTE_LIMIT, what, call::result));
    } finally {
      call.interrupt();
    }
  }

  @Override
  public RunEvent.RunStarted prepare(Team team, String goal, RunOptions options) {
    RunSpec given = reader.spec(team, goal, options);
    if (given.inPlace()) {
      throw new IllegalArgumentException(
          "a run on a fleet cannot work in place, since your checkout is not on its worker");
    }
    if (given.permissions() == PermissionPolicy.ASK
        && reader.permissionHandler(options).isEmpty()) {
      throw new IllegalArgumentException("the ask policy needs a permission handler");
    }
    String run = runs.newId();
    project.check(given);
    RunSpec spec = project.fixStart(given);
    UserRepository clone = project.repository();
    String start = spec.start().orElse(clone.head());
    remoteOf(clone).ifPresent(there -> new PushLease(clone.git(), there, run, 0).upload(start));
    Optional<Fork> fork =
        team.onlyReviews()
            ? Optional.of(new PatchReader(clone.git()).fork(spec.base(), start))
            : Optional.empty();
    FleetNotes.RunHosted note =
        new FleetNotes.RunHosted(spec, start, fork, project.id().map(ProjectId::ofAnyClone));
    await(() -> notes.store(run, note));
    return new RunEvent.RunStarted(run, spec, engine.scheduler().now());
  }

  @Override
  public boolean isUnfinished(String run) {
    return !await(log(run)::state).isOver();
  }

  private RunLog log(String run) {
    runs.requireOpen();
    Optional<RunLog> log = archive.log(run);
    if (log.isEmpty()) {
      throw new UnknownIdException(
          "there is no run '" + Excerpts.line(run, 100) + "' of this project in this journal");
    }
    if (await(() -> notes.find(run)).isEmpty()) {
      throw new MusterException("run " + run + " was not started on a fleet");
    }
    return log.get();
  }

  @Override
  public Run follow(String run, RunOptions options, Link link) {
    RunLog log = log(run);
    Consumer<String> fetch =
        branch -> remoteOf(project.repository()).ifPresent(there -> there.fetchBranch(branch));
    runs.store().events().called(run);
    FollowedRun follower =
        new FollowedRun(
            engine, log, link, reader.permissionHandler(options), fetch, runs.store().events());
    followed.add(follower);
    follower.result().whenComplete((result, failure) -> followed.remove(follower));
    await(() -> log.events().thenCompose(stored -> follower.begin(stored.size())));
    return follower;
  }

  @Override
  public Slot slot(
      String run,
      long epoch,
      BiConsumer<RunSpec, RunOptions.Builder> options,
      Consumer<RunInput> inputs) {
    WorkerSlot.Opener opener =
        (note, permissions, activity) -> {
          // The base's name means something only in the clone where the run began.
          RunSpec spec =
              note.fork().map(fork -> note.spec().withBase(fork.commit())).orElse(note.spec());
          RunOptions.Builder builder = RunOptions.builder().permissionHandler(permissions);
          options.accept(spec, builder);
          RunBindings bindings = reader.bind(spec, builder.build());
          bindings.checkAgents();
          WorkerProject view = new WorkerProject(project, remote, run, note.base(), epoch);
          view.check(spec);
          return new PushingEffects(
              note, view, own -> runs.effects(view, run, spec, bindings, own.andThen(activity)));
        };
    WorkerSlot slot = new WorkerSlot(engine, run, opener, inputs);
    slots.add(slot);
    slot.left().thenRun(() -> slots.remove(slot));
    return slot;
  }

  /** Completes when every slot has let go. Never fails. */
  public CompletableFuture<Void> shutDown() {
    followed.forEach(FollowedRun::shutDown);
    return Futures.allSettled(List.copyOf(slots).stream().map(WorkerSlot::release).toList());
  }

  private Optional<GitRemote> remoteOf(UserRepository clone) {
    return remote.map(address -> new GitRemote(clone.git(), address));
  }

  private <T> T await(Supplier<CompletionStage<T>> call) {
    return engine.journalCalls().await(call);
  }
}
