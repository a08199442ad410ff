package dev.muster.checkpoint.internal;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.apply.internal.ApplyDraft;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.session.spi.TurnHook;
import java.nio.file.Path;
import java.time.Instant;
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
   * Says, before its first checkpoint, that a folder is a fresh checkout.
   *
   * @param at a time read from its file system, before which nobody else wrote there
   */
  void checkedOut(Path folder, Instant at);

  /**
   * As {@link Checkpoints#hook}, for a session whose edits are taken back. Its turn waits until a
   * fresh checkout has been listed, and not until it has been read. A file that it changes before
   * that is read is uncovered in the turn's checkpoint.
   */
  TurnHook hookForTurnsThatMayNotEdit();

  /**
   * As {@link Checkpoints#take}, for a checkout of the same commit as another. A file is not read
   * if both have it with the same size and mode, and just as it was {@linkplain #checkedOut checked
   * out}. A folder that has a checkpoint is read as usual.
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
