package dev.muster.examples.hosts;

import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.swing.SwingUtilities;

/** Has each turn begin with the user's edits on disk, and end with the agent's in the editor. */
final class BufferHook implements TurnHook {
  private final Ide ide;

  BufferHook(Ide ide) {
    this.ide = ide;
  }

  @Override
  public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
    return onUiThread(ide::saveBuffers).thenApply(saved -> prompt);
  }

  @Override
  public CompletionStage<Void> after(Context turn, TurnResult result) {
    return onUiThread(ide::reloadBuffers);
  }

  @Override
  public CompletionStage<Void> abandoned(Context turn) {
    return onUiThread(ide::reloadBuffers);
  }

  /** An agent must not edit a file whose newer text could not be saved. */
  @Override
  public boolean required() {
    return true;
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
