package dev.muster.checkpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.apply.internal.ApplyDraft;
import dev.muster.checkpoint.internal.Applying;
import dev.muster.checkpoint.internal.FolderApplier;
import dev.muster.checkpoint.internal.RunCheckpoints;
import dev.muster.checkpoint.rewind.internal.FolderRewinder;
import dev.muster.checkpoint.timeline.internal.CheckpointRecorder;
import dev.muster.checkpoint.timeline.internal.RunningTurns;
import dev.muster.checkpoint.timeline.internal.StoreCleaner;
import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnResult;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The way in for sessions, which call it around each turn, and for the runs that own them. */
record CheckpointHook(
    CheckpointCalls calls,
    CheckpointRecorder recorder,
    RunningTurns turns,
    StoreCleaner cleaner,
    FolderRewinder rewinder,
    FolderApplier applier)
    implements TurnHook, RunCheckpoints {

  @Override
  public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
    return calls.start(
        monitor ->
            explained(
                "no checkpoint was taken",
                () -> recorder.beginTurn(turn, monitor).thenApply(taken -> prompt)));
  }

  @Override
  public CompletionStage<Void> reattached(Context turn) {
    return calls.run(monitor -> turns.reattach(turn));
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
    return calls.start(
        monitor ->
            explained("the turn's changes were not recorded", () -> recorder.endTurn(turn, monitor))
                .thenRun(
                    () -> calls.tryStart(later -> completedFuture(cleaner.cleanIfDue(later)))));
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
  public CompletableFuture<Checkpoint> takeCopy(Path folder, Path original) {
    return calls.start(monitor -> recorder.takeCopy(folder, original, monitor));
  }

  @Override
  public CompletableFuture<Applying> apply(
      Path folder, Function<List<String>, ApplyDraft> drafter, Predicate<Applying> agreed) {
    return calls.startWithFinalOutcome(monitor -> applier.apply(folder, drafter, agreed, monitor));
  }

  @Override
  public CompletableFuture<Void> recover() {
    return calls.start(rewinder::recoverAll);
  }
}
