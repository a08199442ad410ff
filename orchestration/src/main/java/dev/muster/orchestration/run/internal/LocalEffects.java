package dev.muster.orchestration.run.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Retries;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.internal.CommandGate;
import dev.muster.orchestration.gate.internal.RunningCheck;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.spi.RunEffects;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.spi.MergingWorkspace;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Carries out a run's effects in this process. Its fields belong to the scheduler. */
final class LocalEffects implements RunEffects {
  private final Engine engine;
  private final String run;
  private final RunSpec spec;
  private final RunBindings bindings;
  private final PanelReviews reviews;
  private final RunWorkspaces workspaces;
  private final MemberSessions members;
  private final Optional<TrialGates> trialGates;
  private final Consumer<RunEvent> activity;
  private final Map<Long, Running> running = new LinkedHashMap<>();
  private Optional<CompletableFuture<RunRadar>> radar = Optional.empty();
  private Optional<CleanChecks> clean = Optional.empty();

  /**
   * The members' workspaces are finished behind the run's first work in its own, and not before
   * that has begun, which they would slow.
   */
  private final CompletableFuture<Void> membersWanted = new CompletableFuture<>();

  private final CompletableFuture<Void> retriesStopped = new CompletableFuture<>();
  private volatile CompletableFuture<Void> membersReady = CompletableFuture.allOf();

  private record Running(
      CompletableFuture<Void> stopped, CompletableFuture<RunInput.Answer> answer) {}

  /**
   * @param activity gets the events that the run does not store: its members' and its radar's
   */
  LocalEffects(
      RunStore store,
      Project project,
      String run,
      RunSpec spec,
      RunBindings bindings,
      Consumer<RunEvent> activity) {
    this.engine = store.engine();
    this.run = run;
    this.spec = spec;
    this.bindings = bindings;
    this.reviews = store.reviews();
    this.workspaces = new RunWorkspaces(engine, project, run, spec, bindings);
    this.members =
        new MemberSessions(
            store,
            run,
            spec,
            bindings,
            workspaces::secretsOf,
            event -> {
              if (event instanceof RunEvent.MemberActivity e
                  && e.event() instanceof SessionEvent.AgentConnected) {
                membersWanted.complete(null);
              }
              activity.accept(event);
            });
    this.trialGates =
        TrialGates.of(
            spec,
            bindings,
            engine.privateVariables(),
            () -> workspaces.secretsOf(workspaces.folder(Optional.empty())));
    this.activity = activity;
  }

  Optional<String> rewindRefusal() {
    return workspaces.rewindRefusal();
  }

  @Override
  public CompletionStage<RunInput.Answer> perform(RunEffect.Task task) {
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    CompletableFuture<RunInput.Answer> answer = beginWhenReady(task, stopped);
    running.put(task.step(), new Running(stopped, answer));
    return answer.whenCompleteAsync(
        (done, failure) -> running.remove(task.step()), engine.scheduler());
  }

  private CompletableFuture<RunInput.Answer> beginWhenReady(
      RunEffect.Task task, CompletableFuture<Void> stopped) {
    if (membersReady.isDone() && !membersReady.isCompletedExceptionally()) {
      return begin(task, stopped);
    }
    if (!usesOnlyOwnWorkspace(task)) {
      stopped.thenRun(() -> retriesStopped.complete(null));
      return membersReady().thenComposeAsync(ready -> begin(task, stopped), engine.scheduler());
    }
    if (!(task instanceof RunEffect.TakeTurn)) {
      membersWanted.complete(null);
    }
    return begin(task, stopped);
  }

  private boolean usesOnlyOwnWorkspace(RunEffect.Task task) {
    return (task instanceof RunEffect.TakeTurn turn && spec.owner(turn.member()).isEmpty())
        || (task instanceof RunEffect.RunSetup setup && setup.owner().isEmpty())
        || (task instanceof RunEffect.SaveWork save && save.owner().isEmpty())
        || task instanceof RunEffect.CheckGate
        || task instanceof RunEffect.InspectWork
        || task instanceof RunEffect.ReadDiff;
  }

  /** Completes when every workspace that the run has told of has its files. */
  CompletableFuture<Void> membersReady() {
    if (!membersReady.isDone()) {
      membersWanted.complete(null);
    }
    return membersReady;
  }

  private CompletableFuture<RunInput.Answer> begin(
      RunEffect.Task task, CompletableFuture<Void> stopped) {
    if (task instanceof RunEffect.OpenWorkspace) {
      return open(task.step(), stopped);
    } else if (task instanceof RunEffect.TakeOver e) {
      return takeOver(e);
    } else if (task instanceof RunEffect.TakeTurn e) {
      clean.ifPresent(checks -> checks.prepare(workspaces.lastSave()));
      CompletableFuture<RunInput.Answer> turn =
          members.turn(e, workspaces.folder(e.member()), stopped);
      if (radar.isPresent() && e.task().isPresent()) {
        radar.get().thenAccept(started -> started.working(e.member(), e.task().get(), turn));
      }
      return turn;
    } else if (task instanceof RunEffect.RunSetup e) {
      return clean
          .map(
              checks ->
                  checks
                      .makeWay()
                      .thenComposeAsync(free -> runSetup(e, stopped), engine.scheduler()))
          .orElseGet(() -> runSetup(e, stopped));
    } else if (task instanceof RunEffect.CheckGate e) {
      return checkGate(e, stopped);
    } else if (task instanceof RunEffect.AskRadar) {
      return askRadar(task.step(), stopped);
    } else if (task instanceof RunEffect.Restore e) {
      return restore(e, stopped);
    }
    return Retries.run(engine, stopped, () -> engine.blocking(() -> inWorkspace(task)));
  }

  private RunInput.Answer inWorkspace(RunEffect.Task task) {
    long step = task.step();
    if (task instanceof RunEffect.SaveWork e) {
      return workspaces.save(
          e, members::takeEdited, e.member().flatMap(members::takeLeftAsIndexed));
    } else if (task instanceof RunEffect.InspectWork e) {
      return new RunInput.Inspected(
          step, workspaces.own().inspect(spec, e.snapshot(), e.allowed()));
    } else if (task instanceof RunEffect.ReadDiff e) {
      Workspace own = workspaces.own();
      return new RunInput.DiffRead(
          step,
          e.since().map(since -> own.diff(since, e.limit())).orElseGet(() -> own.diff(e.limit())));
    } else if (task instanceof RunEffect.ReadChange e) {
      return new RunInput.ChangeRead(step, workspaces.own().patch(spec.base(), e.limit()));
    } else if (task instanceof RunEffect.MergeWork e) {
      MergingWorkspace own = workspaces.merging(Optional.empty());
      return new RunInput.Merged(step, own.merge(e.offers()), own.takeNotices());
    } else if (task instanceof RunEffect.CatchUp e) {
      return workspaces.catchUp(e);
    } else if (task instanceof RunEffect.MergeUsersWork e) {
      return workspaces.mergeUsersWork(e);
    }
    throw new AssertionError("no driver for " + task);
  }

  private CompletableFuture<RunInput.Answer> open(long step, CompletableFuture<Void> stopped) {
    return Retries.run(engine, stopped, workspaces::create)
        .thenComposeAsync(
            made ->
                workspaces.discardIfFails(members.tryAgents(workspaces.folder(Optional.empty()))),
            engine.scheduler())
        .thenCompose(tried -> workspaces.beforeFirstWork(Optional.empty()))
        .thenApplyAsync(
            ready -> {
              findCleanCheckout();
              if (!spec.isolated().isEmpty()) {
                membersReady =
                    membersWanted
                        .thenCompose(wanted -> workspaces.writeMembersFiles(retriesStopped))
                        .thenRunAsync(this::startRadar, engine.scheduler());
              }
              return new RunInput.WorkspaceOpened(
                  step,
                  workspaces.own().site(),
                  workspaces.memberSites(),
                  workspaces.takeNotices());
            },
            engine.scheduler());
  }

  /** Sessions first, since opening one ends the agent that the last host left at work. */
  private CompletableFuture<RunInput.Answer> takeOver(RunEffect.TakeOver task) {
    if (task.places().isEmpty()) {
      return workspaces.discard().thenApply(done -> new RunInput.TakenOver(task.step(), List.of()));
    }
    Map<Optional<String>, Path> folders = new HashMap<>();
    task.places().forEach(stored -> folders.put(stored.owner(), Path.of(stored.site().folder())));
    return Futures.all(
            task.members().stream()
                .map(
                    member ->
                        members.session(member, requireNonNull(folders.get(spec.owner(member)))))
                .toList())
        .thenCompose(opened -> workspaces.reopen(task))
        .thenComposeAsync(
            rebuilt ->
                members
                    .carryOver(task.lastTurns().orElse(List.of()), workspaces::folder)
                    .thenApply(done -> rebuilt),
            engine.scheduler())
        .thenApplyAsync(
            rebuilt -> {
              startRadar();
              findCleanCheckout();
              return new RunInput.TakenOver(task.step(), rebuilt);
            },
            engine.scheduler());
  }

  /** Conversations first: that ends the agents, which could otherwise still be writing. */
  private CompletableFuture<RunInput.Answer> restore(
      RunEffect.Restore task, CompletableFuture<Void> stopped) {
    return members
        .rewind(task.lastTurns(), workspaces::folder)
        .thenCompose(rewound -> Retries.run(engine, stopped, () -> workspaces.restore(task)))
        .thenApply(restored -> new RunInput.Restored(task.step(), workspaces.takeNotices()));
  }

  private void findCleanCheckout() {
    clean =
        workspaces.own().cleanWorkspace(spec).map(found -> new CleanChecks(engine, spec, found));
  }

  /** If the radar cannot start, asking it fails. */
  private void startRadar() {
    if (spec.radar() && spec.isParallel() && spec.isolated().size() > 1) {
      Site own = workspaces.own().site();
      Map<String, Site> sites = workspaces.memberSites();
      radar =
          bindings
              .radarScratch()
              .map(
                  scratch ->
                      engine.blocking(
                          () ->
                              new RunRadar(
                                  engine,
                                  scratch,
                                  own,
                                  sites,
                                  trialGates,
                                  activity,
                                  (member, text) ->
                                      members.interject(member, workspaces.folder(member), text))));
    }
  }

  /** A trial merge may take long, so one that is stopped is not waited for. */
  private CompletableFuture<RunInput.Answer> askRadar(long step, CompletableFuture<Void> stopped) {
    if (radar.isEmpty()) {
      return completedFuture(
          new RunInput.RadarRead(step, new RadarSurvey(List.of(), List.of()), List.of()));
    }
    CompletableFuture<RunInput.Answer> answer =
        radar.get().thenCompose(started -> started.scan(step));
    stopped.thenRun(
        () -> answer.completeExceptionally(new CancellationException(RunningCheck.STOPPED)));
    return answer;
  }

  private CompletableFuture<RunInput.Answer> runSetup(
      RunEffect.RunSetup task, CompletableFuture<Void> stopped) {
    Workspace workspace = workspaces.of(task.owner());
    Path folder = workspaces.folder(task.owner());
    Callable<CompletionStage<CheckResult>> command =
        () -> {
          CheckResult result =
              CommandGate.run(task.command().name(), folder, engine.privateVariables());
          if (!Thread.currentThread().isInterrupted()) {
            workspaces.afterSetup(workspace);
          }
          return completedFuture(result);
        };
    return RunningCheck.start(engine, task.command().timeLimit(), command, stopped)
        .thenCompose(result -> workspaces.masked(result, folder))
        .thenApply(result -> new RunInput.Checked(task.step(), result));
  }

  private CompletableFuture<RunInput.Answer> checkGate(
      RunEffect.CheckGate task, CompletableFuture<Void> stopped) {
    Path own = workspaces.folder(Optional.empty());
    if (task.clean().isPresent() && clean.isEmpty()) {
      return CompletableFuture.failedFuture(
          new MusterException("the workspace can check out a save, but has no clean checkout"));
    }
    return task.clean()
        .map(
            save ->
                clean
                    .orElseThrow()
                    .check(
                        save, task.gate(), (gate, at) -> runGate(task, gate, at, stopped), stopped))
        .orElseGet(() -> runGate(task, task.gate(), own, stopped))
        .thenCompose(
            result -> {
              if (task.clean().isEmpty()) {
                trialGates.ifPresent(
                    gates -> gates.ended(task.gate(), bindings.gates().get(task.gate()), result));
              }
              return workspaces.masked(result, own);
            })
        .thenCompose(
            result ->
                spec.gates().get(task.gate()).equals(RunSpec.Check.REVIEW)
                    ? reviews
                        .usageLimit(run, task.iteration(), result)
                        .thenApply(limit -> new RunInput.Checked(task.step(), result, limit))
                    : completedFuture(new RunInput.Checked(task.step(), result)));
  }

  private CompletableFuture<CheckResult> runGate(
      RunEffect.CheckGate task, int index, Path folder, CompletableFuture<Void> stopped) {
    Gate gate = bindings.gates().get(index);
    Gate.Context context =
        new GateContext(
            run,
            folder,
            workspaces.own().site().start().commit(),
            task.changed(),
            task.iteration(),
            task.budget(),
            engine.privateVariables(),
            workspaces.scratch(workspaces.folder(Optional.empty())));
    return RunningCheck.start(
        engine, spec.gates().get(index).timeLimit(), () -> gate.check(context), stopped);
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
        .thenCompose(closed -> releaseWorkspaces());
  }

  @Override
  public CompletionStage<Void> release() {
    // Sessions first, so that a running turn is recorded as interrupted and not as aborted.
    return CompletableFuture.allOf(members.close(false), stopAll())
        .thenCompose(closed -> releaseWorkspaces());
  }

  private CompletableFuture<Void> releaseWorkspaces() {
    workspaces.release();
    return Futures.allSettled(
        radar.stream()
            .map(started -> started.thenAcceptAsync(RunRadar::close, engine::runOffScheduler))
            .toList());
  }

  private CompletableFuture<Void> stopAll() {
    List.copyOf(running.keySet()).forEach(this::stop);
    retriesStopped.complete(null);
    return Futures.allSettled(
            Stream.concat(
                    running.values().stream().map(Running::answer),
                    clean.stream().map(CleanChecks::close))
                .toList())
        .thenCompose(settled -> Futures.allSettled(List.of(membersReady())));
  }
}
