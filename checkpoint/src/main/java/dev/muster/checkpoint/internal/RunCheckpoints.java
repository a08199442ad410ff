package dev.muster.checkpoint.internal;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.git.internal.Secrets;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** What only a run asks of checkpoints. Thread-safe. */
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
}
