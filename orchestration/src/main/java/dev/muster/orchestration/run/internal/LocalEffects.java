package dev.muster.orchestration.run.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.secret.internal.SecretRules;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Retries;
import dev.muster.core.internal.Futures;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.internal.CommandGate;
import dev.muster.orchestration.gate.internal.GateContext;
import dev.muster.orchestration.gate.internal.RunningCheck;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.spi.RunEffects;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import dev.muster.orchestration.workspace.internal.GitWorkspace;
import dev.muster.orchestration.workspace.internal.UnsavedWork;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/** Carries out a run's effects in this process. Its fields belong to the scheduler. */
final class LocalEffects implements RunEffects {
  private final Engine engine;
  private final String run;
  private final RunSpec spec;
  private final Cast cast;
  private final MemberSessions members;
  private final Places places;
  private final Consumer<RunEvent> activity;
  private final Map<Long, Running> running = new LinkedHashMap<>();

  private Optional<CompletableFuture<Lookout>> lookout = Optional.empty();

  private record Running(
      CompletableFuture<Void> stopped, CompletableFuture<RunInput.Answer> answer) {}

  LocalEffects(
      Engine engine,
      Project project,
      String run,
      RunSpec spec,
      Cast cast,
      MemberSessions members,
      Consumer<RunEvent> activity) {
    this.engine = engine;
    this.run = run;
    this.spec = spec;
    this.cast = cast;
    this.members = members;
    this.places =
        new Places(
            engine,
            project,
            run,
            spec,
            (folder, secrets) -> {
              members.keepOut(folder, secrets);
              cast.checkpoints().ifPresent(all -> SecretRules.of(all).add(folder, secrets));
            },
            folder -> cast.checkpoints().ifPresent(all -> all.release(folder)));
    this.activity = activity;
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
      return Retries.run(
              engine,
              stopped,
              () -> places.create(own -> firstCheckpoint(checkpoints -> checkpoints.take(own))))
          .thenComposeAsync(
              made -> places.discardIfFails(members.tryAgents(places::folder)), engine.scheduler())
          .thenComposeAsync(tried -> warmUp(), engine.scheduler())
          .thenCompose(warm -> places.vouch())
          .thenCompose(
              vouched ->
                  noteCopies(
                      Immutable.plus(List.copyOf(places.members().values()), places.own().site())))
          .thenApply(
              ready ->
                  new RunInput.WorkspaceOpened(
                      step, places.own().site(), places.members(), places.takeNotices()));
    }
    if (task instanceof RunEffect.TakeOver e) {
      return takeOver(e);
    }
    if (task instanceof RunEffect.TakeTurn e) {
      return members.turn(e, places.folder(e.member()), stopped);
    }
    if (task instanceof RunEffect.RunSetup e) {
      Path folder = places.folder(e.owner());
      Workspace place = places.of(e.owner());
      return check(
          step,
          e.command(),
          places.onDisk(e.owner()),
          () -> {
            CheckResult result = CommandGate.run(e.command().name(), folder);
            if (!Thread.currentThread().isInterrupted()) {
              places.afterSetup(place);
            }
            return completedFuture(result);
          },
          stopped);
    }
    if (task instanceof RunEffect.CheckGate e) {
      Gate gate = cast.gates().get(e.gate());
      Site site = places.own().site();
      Optional<GitWorkspace> onDisk = places.onDisk(Optional.empty());
      Gate.Context context =
          new GateContext(
              run,
              Path.of(site.folder()),
              site.start().commit(),
              e.changed(),
              e.iteration(),
              e.budget(),
              onDisk);
      return check(step, spec.gates().get(e.gate()), onDisk, () -> gate.check(context), stopped);
    }
    if (task instanceof RunEffect.AskRadar) {
      return lookout
          .map(started -> started.thenCompose(radar -> radar.look(step)))
          .orElseGet(
              () ->
                  completedFuture(
                      new RunInput.RadarRead(
                          step, new RadarSurvey(List.of(), List.of()), List.of())));
    }
    if (task instanceof RunEffect.Restore e) {
      // Conversations first: that ends the agents, which could otherwise still be writing.
      return members
          .rewind(e.lastTurns(), places::folder)
          .thenCompose(rewound -> Retries.run(engine, stopped, () -> places.restore(e)))
          .thenApply(restored -> new RunInput.Restored(step, places.takeNotices()));
    }
    return Retries.run(engine, stopped, () -> engine.blocking(() -> inWorkspace(task)));
  }

  private RunInput.Answer inWorkspace(RunEffect.Task task) {
    long step = task.step();
    if (task instanceof RunEffect.SaveWork e) {
      Workspace place = places.of(e.owner());
      Snapshot saved = place.save(e.message(), e.keepsNewFiles());
      List<String> notices = new ArrayList<>(place.takeNotices());
      Optional<UnsavedWork> unsaved = unsavedWork(place.site());
      if (e.keepsNewFiles()) {
        String author = e.member().orElse("someone");
        unsaved
            .flatMap(work -> work.afterTurn(author, members.takeEdited(author)))
            .ifPresent(notices::add);
      } else {
        unsaved.ifPresent(UnsavedWork::afterCommand);
      }
      return new RunInput.Saved(step, saved, notices);
    }
    if (task instanceof RunEffect.ReadDiff e) {
      return new RunInput.DiffRead(step, places.own().diff(e.limit()));
    }
    if (task instanceof RunEffect.ReadChange e) {
      return new RunInput.ChangeRead(step, places.own().patch(spec.base(), e.limit()));
    }
    if (task instanceof RunEffect.MergeWork e) {
      return new RunInput.Merged(step, places.own().merge(e.offers()), places.own().takeNotices());
    }
    if (task instanceof RunEffect.CatchUp e) {
      Workspace place = places.of(Optional.of(e.member()));
      WorktreeUpdate update =
          e.conflict()
              .map(open -> place.settle(open, e.oneSideMeant()))
              .filter(settled -> settled.conflict().isPresent())
              .orElseGet(() -> place.catchUp(e.landed()));
      return new RunInput.Updated(step, update, place.takeNotices());
    }
    throw new AssertionError("no driver for " + task);
  }

  /** Empty in place, where nothing is removed and so nothing can be lost. */
  private Optional<UnsavedWork> unsavedWork(Site site) {
    return cast.folders()
        .filter(onDisk -> !spec.inPlace())
        .map(folders -> new UnsavedWork(Path.of(site.folder()), folders.state()));
  }

  /** What was copied into new worktrees is nobody's work. */
  private CompletableFuture<Void> noteCopies(List<Site> sites) {
    List<UnsavedWork> all = sites.stream().flatMap(site -> unsavedWork(site).stream()).toList();
    return all.isEmpty()
        ? CompletableFuture.allOf()
        : CompletableFuture.runAsync(
            () -> all.forEach(UnsavedWork::afterCommand), engine.executor());
  }

  /**
   * A team that shares one worktree keeps all that it has not saved there, so the loss of that one
   * is for the user to look into, unless the run is to go back anyway.
   */
  private CompletableFuture<RunInput.Answer> takeOver(RunEffect.TakeOver task) {
    if (task.places().isEmpty()) {
      return places.discard().thenApply(done -> new RunInput.TakenOver(task.step(), List.of()));
    }
    Map<Optional<String>, Path> folders = new HashMap<>();
    task.places().forEach(place -> folders.put(place.owner(), Path.of(place.site().folder())));
    return Futures.all(
            task.members().stream()
                .map(
                    member ->
                        members.session(member, requireNonNull(folders.get(spec.owner(member)))))
                .toList())
        .thenCompose(
            quiet ->
                places.reopen(
                    task.places(), task.rewind().isPresent() || !spec.isolated().isEmpty()))
        .thenCompose(rebuilt -> noteCopies(rebuilt).thenApply(noted -> rebuilt))
        .thenApplyAsync(
            rebuilt -> {
              watch();
              return new RunInput.TakenOver(task.step(), rebuilt);
            },
            engine.scheduler());
  }

  /**
   * A worktree's first checkpoint looks at every file. For several at once, that could outlast a
   * turn hook's time limit, so it is done before any turn. They are checkouts of one commit that
   * nobody has worked in yet, so only the run's own is read. The radar's first look goes on behind
   * the first turn. Whatever fails here is reported when it is next needed.
   */
  private CompletableFuture<Void> warmUp() {
    watch();
    Path own = places.folder(Optional.empty());
    return Futures.allSettled(
        spec.isolated().stream()
            .map(places::folder)
            .map(copy -> firstCheckpoint(checkpoints -> checkpoints.takeCopy(copy, own)))
            .toList());
  }

  private CompletableFuture<?> firstCheckpoint(
      Function<Checkpoints, CompletableFuture<Checkpoint>> take) {
    return cast.checkpoints()
        .filter(on -> spec.isParallel())
        .<CompletableFuture<?>>map(checkpoints -> Futures.guard(() -> take.apply(checkpoints)))
        .orElseGet(CompletableFuture::allOf);
  }

  /** If the radar cannot start, asking it fails. */
  private void watch() {
    if (spec.radar() && spec.isParallel() && spec.isolated().size() > 1) {
      Site own = places.own().site();
      Map<String, Site> sites = places.members();
      lookout =
          cast.lookouts().map(post -> engine.blocking(() -> post.watch(own, sites, activity)));
    }
  }

  private CompletableFuture<RunInput.Answer> check(
      long step,
      RunSpec.Check check,
      Optional<GitWorkspace> where,
      Callable<CompletionStage<CheckResult>> work,
      CompletableFuture<Void> stopped) {
    RunningCheck running = new RunningCheck(engine, check.timeLimit(), work);
    stopped.thenRun(() -> running.stop("was stopped"));
    return running.result().thenApply(result -> new RunInput.Checked(step, masked(result, where)));
  }

  private static CheckResult masked(CheckResult result, Optional<GitWorkspace> where) {
    return where
        .map(found -> result.withOutput(found.secrets().rule().mask(result.output())))
        .orElse(result);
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
        .thenCompose(closed -> leave());
  }

  @Override
  public CompletionStage<Void> release() {
    // Sessions first, so that a running turn is recorded as interrupted and not as aborted.
    return CompletableFuture.allOf(members.close(false), stopAll()).thenCompose(closed -> leave());
  }

  private CompletableFuture<Void> leave() {
    places.release();
    return Futures.allSettled(
        lookout.stream()
            .map(started -> started.thenAcceptAsync(Lookout::close, engine::handOver))
            .toList());
  }

  private CompletableFuture<Void> stopAll() {
    List.copyOf(running.keySet()).forEach(this::stop);
    return Futures.allSettled(running.values().stream().map(Running::answer).toList());
  }
}
