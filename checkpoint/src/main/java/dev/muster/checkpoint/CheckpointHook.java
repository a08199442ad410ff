package dev.muster.checkpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.apply.internal.ApplyDraft;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.internal.Applying;
import dev.muster.checkpoint.internal.FolderApplier;
import dev.muster.checkpoint.internal.RunCheckpoints;
import dev.muster.checkpoint.rewind.internal.CheckpointQueries;
import dev.muster.checkpoint.rewind.internal.EditorCalls;
import dev.muster.checkpoint.rewind.internal.FolderRewinder;
import dev.muster.checkpoint.timeline.internal.CheckpointRecorder;
import dev.muster.checkpoint.timeline.internal.RunningTurns;
import dev.muster.checkpoint.timeline.internal.StoreCleaner;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnResult;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The way in for sessions, which call it around each turn, and for the runs that own them.
 *
 * @param turnsMayEdit false if whatever they change is taken back
 */
record CheckpointHook(
    CheckpointCalls calls,
    CheckpointRecorder recorder,
    RunningTurns turns,
    StoreCleaner cleaner,
    FolderRewinder rewinder,
    FolderApplier applier,
    CheckpointQueries queries,
    EditorCalls editor,
    CheckpointCloser closer,
    boolean turnsMayEdit)
    implements TurnHook, RunCheckpoints {

  @Override
  public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
    CompletableFuture<Void> mayGoOn = new CompletableFuture<>();
    CompletableFuture<?> taken =
        calls.beginTurn(
            turn.session(),
            monitor ->
                explained(
                    "no checkpoint was taken",
                    () ->
                        recorder.beginTurn(
                            turn, monitor, Optional.of(mayGoOn).filter(any -> !turnsMayEdit))));
    return Futures.cancelling(
        taken, CompletableFuture.anyOf(taken, mayGoOn).thenApply(either -> prompt));
  }

  @Override
  public CompletionStage<Void> reattached(Context turn) {
    return calls.beginTurn(
        turn.session(),
        monitor -> {
          turns.reattach(turn);
          return CompletableFuture.allOf();
        });
  }

  @Override
  public CompletionStage<Void> toolEnded(Context turn, ToolCall call) {
    return editor.refreshAfter(call, turn.folder());
  }

  @Override
  public CompletionStage<Void> after(Context turn, TurnResult result) {
    return endTurn(turn);
  }

  @Override
  public CompletionStage<Void> abandoned(Context turn) {
    return endTurn(turn);
  }

  private CompletionStage<Void> endTurn(Context turn) {
    return closer.afterTurn(calls.endTurn(turn.session(), monitor -> record(turn, monitor)));
  }

  private CompletableFuture<Void> record(Context turn, ProgressMonitor monitor) {
    Supplier<CompletableFuture<Void>> announce =
        () -> {
          monitor.publish(new CheckpointEvent.TurnRecorded(turn.session(), turn.turn()));
          return refresh(turn, monitor);
        };
    return explained(
            "the turn's changes were not recorded", () -> recorder.endTurn(turn, monitor, announce))
        .thenRun(() -> calls.tryStart(later -> completedFuture(cleaner.cleanIfDue(later))));
  }

  /**
   * Commands change files too, and name none. If the turn has no checkpoint, any may have changed.
   */
  private CompletableFuture<Void> refresh(Context turn, ProgressMonitor monitor) {
    if (editor.editor().isEmpty()) {
      return CompletableFuture.allOf();
    }
    Path folder = turn.folder();
    return editor
        .engine()
        .blocking(() -> queries.changesOfTurn(turn.turn(), monitor))
        .thenCompose(Function.identity())
        .thenApply(
            changes ->
                changes.stream().map(change -> FileNames.resolve(folder, change.path())).toList())
        .exceptionally(unknown -> List.of(folder))
        .thenCompose(paths -> editor.refresh(folder.toString(), paths));
  }

  private static <T> CompletableFuture<T> explained(
      String what, Supplier<CompletableFuture<T>> call) {
    return Futures.guard(call)
        .exceptionallyCompose(
            failure ->
                failedFuture(
                    new MusterException(what + ": " + Failures.describe(failure), failure)));
  }

  @Override
  public void addSecrets(Path folder, Secrets secrets) {
    recorder.addSecrets(folder, secrets);
  }

  @Override
  public void checkedOut(Path folder, Instant at) {
    recorder.checkedOut(folder, at);
  }

  @Override
  public TurnHook hookForTurnsThatMayNotEdit() {
    return new CheckpointHook(
        calls, recorder, turns, cleaner, rewinder, applier, queries, editor, closer, false);
  }

  @Override
  public CompletableFuture<Checkpoint> takeCopy(Path folder, Path original) {
    return calls.start(monitor -> recorder.takeCopy(folder, original, monitor));
  }

  @Override
  public CompletableFuture<Applying> apply(
      Path folder, Function<List<String>, ApplyDraft> drafter, Predicate<Applying> agreed) {
    return calls.startWithFinalOutcome(monitor -> applier.apply(folder, drafter, agreed, monitor));
  }

  @Override
  public void abandonTurns() {
    calls.abandonTurns();
  }

  @Override
  public CompletableFuture<Void> recover() {
    return calls.start(rewinder::recoverAll);
  }
}
