package dev.muster.checkpoint.internal;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.apply.internal.ApplyDraft;
import dev.muster.core.git.internal.Secrets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;

/** What only runs and chats ask of checkpoints. Thread-safe. */
public interface RunCheckpoints {
  static RunCheckpoints of(Checkpoints checkpoints) {
    return (RunCheckpoints) checkpoints.hook();
  }

  /**
   * Keeps these out of the folder's snapshots too, from its next one on. The rule is stored with
   * the next checkpoint. Its names are from the top of this folder, which need not exist yet.
   */
  void addSecrets(Path folder, Secrets secrets);

  /**
   * As {@link Checkpoints#take}, for a fresh copy of another folder, such as a second checkout of
   * one commit. A file with the same path, size and mode as the original's is not read, so
   * <b>neither folder may have been edited</b> since the copy was made. A folder that has a
   * checkpoint is read as usual.
   */
  CompletableFuture<Checkpoint> takeCopy(Path folder, Path original);

  /**
   * Plans an apply in a folder that is locked meanwhile, and carries it out if that plan is agreed
   * to and has no conflict. Cancelling is as for {@link Checkpoints#apply}. The future fails with
   * {@link ApplyDraft.Refused} if there can be no plan.
   *
   * @param drafter is given the notes of the folder's earlier applies, oldest first; it may be
   *     asked more than once, and may block
   */
  CompletableFuture<Applying> apply(
      Path folder, Function<List<String>, ApplyDraft> drafter, Predicate<Applying> agreed);

  /** Completes once each rewind and apply that a crash cut short has been finished or undone. */
  CompletableFuture<Void> recover();

  /** Makes a close wait for no turn. It is for an owner whose sessions have all been stopped. */
  void abandonTurns();
}
