package dev.muster.orchestration.run.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.checkpoint.internal.RunCheckpoints;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Retries;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.guard.internal.FileStamp;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import dev.muster.orchestration.workspace.internal.ProjectFolders;
import dev.muster.orchestration.workspace.internal.UnsavedWork;
import dev.muster.orchestration.workspace.internal.WorkspaceSecrets;
import dev.muster.orchestration.workspace.spi.MergingWorkspace;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A run's workspaces, by owner: its own, which has none, and those that members have to themselves.
 * Thread-safe.
 */
final class RunWorkspaces {
  private final Engine engine;
  private final Project project;
  private final String run;
  private final RunSpec spec;
  private final RunBindings bindings;
  private final Map<Optional<String>, Workspace> open = new ConcurrentHashMap<>();
  private final Map<Path, Secrets> secrets = new ConcurrentHashMap<>();
  private volatile Optional<Snapshot> lastSave = Optional.empty();

  RunWorkspaces(Engine engine, Project project, String run, RunSpec spec, RunBindings bindings) {
    this.engine = engine;
    this.project = project;
    this.run = run;
    this.spec = spec;
    this.bindings = bindings;
  }

  /** Refuses, before a run starts, a project that could not give it the workspaces it needs. */
  static void check(Project project, RunSpec spec) {
    project.check(spec);
    if (!spec.isolated().isEmpty() && project.isolating().isEmpty()) {
      throw new MusterException(
          "this project cannot give members workspaces of their own; have the team share one, or make it an IsolatingProject");
    }
  }

  /** Why the run cannot be rewound here. The machine has its own words for a run in place. */
  Optional<String> rewindRefusal() {
    return spec.inPlace() || open.values().stream().allMatch(any -> any.rewindable().isPresent())
        ? Optional.empty()
        : Optional.of("its project's workspaces cannot go back to an earlier save");
  }

  Workspace of(Optional<String> owner) {
    return requireNonNull(open.get(owner), "the workspace is not open");
  }

  Workspace own() {
    return of(Optional.empty());
  }

  /** Of the run's own. It knows of no merge or rewind, so it only serves to get ahead. */
  Snapshot lastSave() {
    return lastSave.orElseGet(() -> own().site().start());
  }

  MergingWorkspace merging(Optional<String> owner) {
    return of(owner)
        .merging()
        .orElseThrow(
            () ->
                new MusterException(
                    "the project isolates members, but its workspaces cannot merge"));
  }

  Path folder(Optional<String> owner) {
    return Path.of(of(owner).site().folder());
  }

  /** The folder that a member works in. */
  Path folder(String member) {
    return folder(spec.owner(member));
  }

  Map<String, Site> memberSites() {
    Map<String, Site> sites = new LinkedHashMap<>();
    spec.isolated().forEach(member -> sites.put(member, of(Optional.of(member)).site()));
    return Collections.unmodifiableMap(sites);
  }

  /** Empty for a project that is not on disk. */
  Optional<Path> scratch(Path folder) {
    return bindings
        .folders()
        .map(ProjectFolders::state)
        .map(state -> spec.inPlace() ? state.scratch(run) : state.scratchOf(folder));
  }

  /** Makes them all, or none. The members' may have no files until {@link #writeMembersFiles}. */
  CompletableFuture<Void> create() {
    return blocking(
            () -> {
              add(Optional.empty(), project.open(run, spec));
              noteCheckedOut(Optional.empty());
            })
        .thenCompose(made -> discardIfFails(each(spec.isolated(), this::isolate)));
  }

  /** A member's workspace could not be finished, though a later host may make it anew. */
  static final class NotMade extends MusterException {
    NotMade(Throwable cause) {
      super("the members' workspaces could not be made: " + Failures.describe(cause), cause);
    }
  }

  /**
   * Finishes the members' workspaces, each with its first checkpoint, which for several at once
   * could outlast a turn hook's time limit. They are checkouts of the commit that the run's own
   * began with, so what has been read there is not read again. If a checkpoint fails, that is
   * reported when it is next needed.
   */
  CompletableFuture<Void> writeMembersFiles(CompletableFuture<Void> stopped) {
    return Futures.all(
            spec.isolated().stream()
                .map(member -> writeFiles(Optional.of(member), stopped))
                .toList())
        .exceptionallyCompose(
            failure -> CompletableFuture.failedFuture(new NotMade(Failures.unwrap(failure))));
  }

  private CompletableFuture<Void> writeFiles(
      Optional<String> owner, CompletableFuture<Void> stopped) {
    Runnable write =
        () -> {
          merging(owner).writeFiles();
          noteCheckedOut(owner);
          keepSecretsOut(folder(owner));
        };
    return Retries.run(engine, stopped, () -> blocking(write))
        .thenCompose(
            written ->
                Futures.allSettled(
                    bindings.checkpoints().filter(on -> spec.isParallel()).stream()
                        .map(RunCheckpoints::of)
                        .map(
                            checkpoints ->
                                Futures.guard(
                                    () ->
                                        checkpoints.takeCopy(
                                            folder(owner), folder(Optional.empty()))))
                        .toList()))
        .thenCompose(taken -> beforeFirstWork(owner));
  }

  /** The scratch folder is the last thing that a checkout changes, and is on the same disk. */
  private void noteCheckedOut(Optional<String> owner) {
    Path folder = folder(owner);
    scratch(folder)
        .filter(onDisk -> !spec.inPlace())
        .ifPresent(
            scratch ->
                bindings
                    .checkpoints()
                    .map(RunCheckpoints::of)
                    .ifPresent(all -> all.checkedOut(folder, FileStamp.changedAt(scratch))));
  }

  private void isolate(String member) {
    // Before the member's is made, and so before any turn.
    Site from = merging(Optional.empty()).site();
    add(Optional.of(member), project.isolating().orElseThrow().isolate(run, spec, member, from));
  }

  private void add(Optional<String> owner, Workspace workspace) {
    open.put(owner, workspace);
    keepSecretsOut(Path.of(workspace.site().folder()));
  }

  /** For a step of making them, which must leave none behind if it fails. */
  CompletableFuture<Void> discardIfFails(CompletableFuture<Void> step) {
    return step.exceptionallyCompose(
        failure ->
            discard()
                .handle((done, alsoFailed) -> failure)
                .thenCompose(CompletableFuture::failedFuture));
  }

  /** The last step of making one. */
  CompletableFuture<Void> beforeFirstWork(Optional<String> owner) {
    return blocking(
        () -> {
          of(owner).beforeFirstWork();
          ignoreCopiedFiles(of(owner));
        });
  }

  CompletableFuture<Void> discard() {
    release();
    return blocking(() -> project.discard(run, spec));
  }

  /**
   * Takes up an earlier host's. A team that shares one workspace keeps all that it has not saved
   * there, so the loss of that one is for the user to look into, unless the run is to go back or
   * had ended.
   *
   * @return those that were made anew, now or by a host that may not have lived to say so
   */
  CompletableFuture<List<Site>> reopen(RunEffect.TakeOver task) {
    boolean mayRebuild =
        task.rewind().isPresent() || task.answer().isPresent() || !spec.isolated().isEmpty();
    List<Site> rebuilt = new CopyOnWriteArrayList<>();
    return each(
            task.places(),
            stored -> {
              Optional<Workspace> anew =
                  mayRebuild
                      ? project.rebuild(run, spec, stored.site(), stored.latest())
                      : Optional.empty();
              Workspace found =
                  anew.orElseGet(() -> project.reopen(run, spec, stored.site(), stored.latest()));
              add(stored.owner(), found);
              saved(stored.owner(), stored.latest());
              if (anew.isPresent() || found.needsSetup()) {
                ignoreCopiedFiles(found);
                rebuilt.add(stored.site());
              }
            })
        .thenApply(
            done -> {
              Optional<String> refusal = task.rewind().flatMap(rewind -> rewindRefusal());
              if (refusal.isPresent()) {
                throw new MusterException(refusal.get());
              }
              return List.copyOf(rebuilt);
            });
  }

  /**
   * Blocks.
   *
   * @param edited takes the paths that a member's edit tools have named since its last save
   * @param onlyIgnored what git ignores, if it follows a turn that was seen to change no other file
   */
  RunInput.Saved save(
      RunEffect.SaveWork task,
      Function<String, Set<String>> edited,
      Optional<List<String>> onlyIgnored) {
    Workspace workspace = of(task.owner());
    Snapshot saved =
        onlyIgnored.isPresent()
            ? workspace.saveUnchanged(task.message(), onlyIgnored.get())
            : workspace.save(task.message(), task.keepsNewFiles());
    saved(task.owner(), saved);
    List<String> notices = new ArrayList<>(workspace.takeNotices());
    if (task.keepsNewFiles()) {
      String author = task.member().orElse("someone");
      unsavedWork(workspace)
          .flatMap(work -> work.afterTurn(workspace, author, edited.apply(author)))
          .ifPresent(notices::add);
    } else {
      unsavedWork(workspace).ifPresent(UnsavedWork::afterCommand);
    }
    return new RunInput.Saved(task.step(), saved, notices);
  }

  private void saved(Optional<String> owner, Snapshot save) {
    if (owner.isEmpty()) {
      lastSave = Optional.of(save);
    }
  }

  private void ignoreCopiedFiles(Workspace workspace) {
    unsavedWork(workspace).ifPresent(UnsavedWork::afterCommand);
  }

  /** Empty in place, where nothing is removed and so nothing can be lost. */
  private Optional<UnsavedWork> unsavedWork(Workspace workspace) {
    return bindings
        .folders()
        .filter(onDisk -> !spec.inPlace())
        .map(folders -> new UnsavedWork(Path.of(workspace.site().folder()), folders.state()));
  }

  /** Blocks. */
  RunInput.Updated catchUp(RunEffect.CatchUp task) {
    MergingWorkspace workspace = merging(Optional.of(task.member()));
    WorktreeUpdate update =
        task.conflict()
            .map(conflict -> workspace.settle(conflict, task.oneSideMeant()))
            .filter(settled -> settled.conflict().isPresent())
            .orElseGet(() -> workspace.catchUp(task.landed()));
    return new RunInput.Updated(task.step(), update, workspace.takeNotices());
  }

  /** Blocks. */
  RunInput.MergedUsersWork mergeUsersWork(RunEffect.MergeUsersWork task) {
    MergingWorkspace own = merging(Optional.empty());
    WorktreeUpdate update = own.mergeUsersWork(spec, task.conflict(), task.oneSideMeant());
    keepSecretsOut(folder(Optional.empty()));
    return new RunInput.MergedUsersWork(
        task.step(),
        new RunEvent.UsersWorkMerged(update.snapshot(), own.site().start(), update.conflict()),
        own.takeNotices());
  }

  CompletableFuture<Void> restore(RunEffect.Restore task) {
    task.base().ifPresent(base -> merging(Optional.empty()).restoreStart(base));
    return each(
        owners(),
        owner ->
            of(owner)
                .rewindable()
                .orElseThrow(() -> new MusterException("this workspace cannot be rewound"))
                .restore(owner.map(task.members()::get).orElse(task.snapshot()), task.rewind()));
  }

  /** Blocks. */
  void afterSetup(Workspace workspace) {
    workspace.afterSetup();
    keepSecretsOut(Path.of(workspace.site().folder()));
  }

  /** What has to stay out of the prompts and the stored output of those who work in a folder. */
  Secrets secretsOf(Path folder) {
    return secrets.getOrDefault(folder, Secrets.NONE);
  }

  /** Never fails: secrets only grow, so those that are known stand if no more can be read. */
  CompletableFuture<CheckResult> masked(CheckResult result, Path folder) {
    return scratch(folder).isEmpty()
        ? completedFuture(result)
        : blocking(() -> readSecrets(folder))
            .handle(
                (read, unreadable) -> result.withOutput(secretsOf(folder).mask(result.output())));
  }

  private void keepSecretsOut(Path folder) {
    readSecrets(folder)
        .ifPresent(
            secrets ->
                bindings
                    .checkpoints()
                    .ifPresent(all -> RunCheckpoints.of(all).addSecrets(folder, secrets)));
  }

  private Optional<Secrets> readSecrets(Path folder) {
    return scratch(folder)
        .flatMap(WorkspaceSecrets::stored)
        .map(stored -> secrets.merge(folder, stored, Secrets::plus));
  }

  List<String> takeNotices() {
    return owners().stream().flatMap(owner -> of(owner).takeNotices().stream()).distinct().toList();
  }

  /** Lets go of them all. */
  void release() {
    List<Workspace> all = List.copyOf(open.values());
    open.clear();
    for (Workspace workspace : all) {
      workspace.release();
      bindings
          .checkpoints()
          .ifPresent(checkpoints -> checkpoints.release(Path.of(workspace.site().folder())));
    }
  }

  private List<Optional<String>> owners() {
    return Stream.concat(
            Stream.of(Optional.<String>empty()), spec.isolated().stream().map(Optional::of))
        .toList();
  }

  /** Does blocking work for all at once. It fails only when all of it has ended. */
  private <T> CompletableFuture<Void> each(List<T> items, Consumer<T> work) {
    return Futures.all(items.stream().map(item -> blocking(() -> work.accept(item))).toList());
  }

  private CompletableFuture<Void> blocking(Runnable work) {
    return engine
        .blocking(
            () -> {
              work.run();
              return true;
            })
        .thenRun(() -> {});
  }
}
