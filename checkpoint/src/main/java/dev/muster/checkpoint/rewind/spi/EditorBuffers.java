package dev.muster.checkpoint.rewind.spi;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Keeps an IDE's buffers in step with the disk. It is called on the executor for blocking work, and
 * each call has 30 seconds. The folder is locked meanwhile, so a call must not wait for a
 * checkpoint or a rewind.
 */
public interface EditorBuffers {
  /**
   * Writes out the unsaved buffers under a folder, before a checkpoint is taken or a plan is
   * carried out. If it fails, so does that. Making a plan saves nothing, so one that a save changes
   * is stale.
   */
  default CompletionStage<Void> save(Path folder) {
    return CompletableFuture.allOf();
  }

  /**
   * Reloads paths that may have been written, created or deleted: after each of an agent's edits,
   * at the end of its turn, and after a plan was carried out, even if all was then put back. A
   * folder stands for all that is in it. A failure is only logged.
   */
  default CompletionStage<Void> refresh(List<Path> paths) {
    return CompletableFuture.allOf();
  }
}
