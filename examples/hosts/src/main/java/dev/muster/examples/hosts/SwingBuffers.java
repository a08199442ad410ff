package dev.muster.examples.hosts;

import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.swing.SwingUtilities;

/** Takes Muster's calls for the editors to the UI thread. */
record SwingBuffers(Ide ide) implements EditorBuffers {
  @Override
  public CompletionStage<Void> save(Path folder) {
    return onUiThread(ide::saveBuffers);
  }

  @Override
  public CompletionStage<Void> refresh(List<Path> paths) {
    return onUiThread(ide::reloadBuffers);
  }

  private static CompletableFuture<Void> onUiThread(FileWork work) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            work.run();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        SwingUtilities::invokeLater);
  }

  private interface FileWork {
    void run() throws IOException;
  }
}
