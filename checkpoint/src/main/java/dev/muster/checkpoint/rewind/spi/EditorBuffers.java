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
   * Writes unsaved buffers out, before a checkpoint, a plan or a rewind. If it fails, so does that.
   */
  default CompletionStage<Void> save(Path folder) {
    return CompletableFuture.allOf();
  }

  /**
   * Reloads what a rewind has written, created or deleted, even if it then put it all back. A
   * failure is only logged.
   */
  default CompletionStage<Void> refresh(List<Path> paths) {
    return CompletableFuture.allOf();
  }
}
