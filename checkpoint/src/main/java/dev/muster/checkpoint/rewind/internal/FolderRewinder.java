package dev.muster.checkpoint.rewind.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.rewind.domain.RewindEffect;
import dev.muster.checkpoint.rewind.domain.RewindInput;
import dev.muster.checkpoint.rewind.domain.RewindMachine;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.checkpoint.rewind.domain.RewindState;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.timeline.internal.CheckpointRecorder;
import dev.muster.checkpoint.timeline.internal.FolderLocks;
import dev.muster.checkpoint.timeline.internal.LockedFolder;
import dev.muster.checkpoint.timeline.internal.RenamedFolders;
import dev.muster.checkpoint.timeline.internal.RunningTurns;
import dev.muster.checkpoint.timeline.internal.SessionConversations;
import dev.muster.checkpoint.timeline.internal.TimelineEntry.Taken;
import dev.muster.checkpoint.timeline.internal.Timelines;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.internal.Futures;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.process.internal.Orphans;
import dev.muster.core.session.Conversations;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Plans and applies rewinds. Both lock the folder and have a {@link PlanGatherer} make a fresh
 * plan; applying then hands that to the {@link RewindDriver}. Its methods may block.
 */
public record FolderRewinder(
    Executor executor,
    Snapshots snapshots,
    Timelines timelines,
    RenamedFolders renamed,
    FolderLocks locks,
    RunningTurns turns,
    SessionConversations conversations,
    CheckpointRecorder recorder,
    RewindDriver driver) {
  private static final String BUSY =
      "a turn is running in this workspace; stop it, or wait for it to end";

  /**
   * Plans a rewind to a checkpoint.
   *
   * @param scope empty for all that the checkpoint has
   * @param file empty for the whole folder
   */
  public CompletableFuture<RewindPlan> plan(
      String id, Optional<RewindScope> scope, Optional<Path> file, ProgressMonitor monitor) {
    Taken checkpoint = renamed.find(id, monitor);
    boolean hasConversation = checkpoint.session().isPresent() && conversations.given().isPresent();
    return plan(
        new RewindPlan.Target(
            id,
            checkpoint.folder(),
            scope.orElse(hasConversation ? RewindScope.BOTH : RewindScope.CODE),
            file.map(given -> pathInside(checkpoint.folder(), given)),
            false),
        monitor);
  }

  /** A file's path as a plan has it. Throws {@link IllegalArgumentException} if it is outside. */
  private static String pathInside(String folder, Path file) {
    Path root = FolderNames.toPath(folder);
    Path path = root.resolve(file).normalize();
    for (Path above = path.getParent();
        above != null && !path.startsWith(root);
        above = above.getParent()) {
      if (FolderNames.ofPossiblyGone(above).equals(folder)) {
        path = root.resolve(above.relativize(path));
      }
    }
    if (!path.startsWith(root) || path.equals(root)) {
      throw new IllegalArgumentException(
          file + " is not inside the checkpoint's workspace, " + folder);
    }
    return FolderNames.relative(root, path).orElseThrow();
  }

  private CompletableFuture<RewindPlan> plan(RewindPlan.Target target, ProgressMonitor monitor) {
    return recorder.withLockToRead(
        target.folder(),
        monitor,
        folder -> freshPlan(folder, target, false).thenApply(FreshPlan::plan));
  }

  /** The plan to take back the latest rewind in or under these folders. */
  public CompletableFuture<RewindPlan> planRedo(List<Path> folders, ProgressMonitor monitor) {
    renamed.follow(monitor);
    folders.forEach(folder -> renamed.follow(folder, monitor));
    List<Path> tops =
        folders.stream().map(FolderNames::ofPossiblyGone).map(FolderNames::toPath).toList();
    RewindPlan none =
        RewindMachine.refuse(
            redo("", FileNames.text(tops.get(0)), RewindScope.CODE), "there is no rewind to redo");
    return recoverAll(monitor)
        .thenComposeAsync(
            recovered ->
                latestRedo(tops).map(target -> plan(target, monitor)).orElse(completedFuture(none)),
            executor);
  }

  private Optional<RewindPlan.Target> latestRedo(List<Path> tops) {
    return timelines.all().stream()
        .flatMap(timeline -> Immutable.last(timeline.redoable(), 1).stream())
        .filter(e -> tops.stream().anyMatch(FolderNames.toPath(e.folder())::startsWith))
        .max(Comparator.comparing(e -> e.saved().at()))
        .map(e -> redo(e.id(), e.folder(), RewindDriver.targetOf(e).scope()));
  }

  private static RewindPlan.Target redo(String saved, String folder, RewindScope scope) {
    return new RewindPlan.Target(saved, folder, scope, Optional.empty(), true);
  }

  /**
   * Recovers every unfinished rewind, which locking its folder does. Never fails: the next use of a
   * folder says why.
   */
  public CompletableFuture<Void> recoverAll(ProgressMonitor monitor) {
    return Futures.allSettled(
        timelines.all().stream()
            .flatMap(timeline -> timeline.unfinished().stream())
            .map(e -> locks.withLock(e.folder(), monitor, folder -> completedFuture(e)))
            .toList());
  }

  public CompletableFuture<RewindResult> apply(
      RewindPlan shown, boolean force, ProgressMonitor monitor) {
    RewindInput goAhead = new RewindInput.GoAhead(shown, force);
    if (shown.refusal().isPresent()) {
      RewindEffect answer =
          RewindMachine.next(RewindState.planned("", shown), goAhead).effects().get(0);
      return completedFuture(((RewindEffect.Deliver) answer).result());
    }
    RewindPlan.Target target = shown.target();
    if (target.scope().hasCode()) {
      Orphans.endIn(FolderNames.toPath(target.folder()));
    }
    return recorder.withLockAfterEndedTurns(
        target.folder(),
        monitor,
        folder ->
            freshPlan(folder, target, target.scope().hasCode())
                .thenCompose(fresh -> driver.apply(folder, fresh.plan(), goAhead, fresh.save())));
  }

  /**
   * @param save gives the folder as the plan found it, as a checkpoint with the given id
   */
  private record FreshPlan(RewindPlan plan, Function<String, Taken> save) {}

  /**
   * @param toWrite whether files are about to be written, so that the editor must save its own
   *     first
   */
  private CompletableFuture<FreshPlan> freshPlan(
      LockedFolder folder, RewindPlan.Target target, boolean toWrite) {
    Taken checkpoint = timelines.find(target.checkpoint());
    EditHistory history = new EditHistory(folder, timelines.of(folder.name()), recorder, snapshots);
    folder.capturer().scanNext();
    BiFunction<RewindPlan, Optional<String>, FreshPlan> fresh =
        (plan, mark) ->
            new FreshPlan(
                plan, id -> recorder.beforeRewind(folder, id, checkpoint, mark, history::now));
    if (turns.anyOverlaps(folder.name())) {
      return completedFuture(fresh.apply(RewindMachine.refuse(target, BUSY), Optional.empty()));
    }
    return conversations
        .outline(checkpoint.session())
        .exceptionallyCompose(
            unread ->
                target.scope().hasConversation()
                    ? failedFuture(unread)
                    : completedFuture(Optional.empty()))
        .thenCompose(
            outline -> {
              PlanGatherer gatherer =
                  new PlanGatherer(history, snapshots, target, checkpoint, outline);
              return (toWrite
                      ? recorder.afterEditorSaves(folder, gatherer::plan)
                      : CompletableFuture.supplyAsync(gatherer::plan, executor))
                  .thenApply(plan -> fresh.apply(plan, outline.map(Conversations.Outline::mark)));
            });
  }
}
