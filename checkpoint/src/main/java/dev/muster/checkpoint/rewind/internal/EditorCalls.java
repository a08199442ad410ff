package dev.muster.checkpoint.rewind.internal;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls the host's editor, if it has one, within a time limit. */
public record EditorCalls(Engine engine, Optional<EditorBuffers> editor) {
  private static final Logger LOG = LoggerFactory.getLogger(EditorCalls.class);
  private static final Duration LIMIT = Duration.ofSeconds(30);

  public CompletableFuture<Void> save(Path folder) {
    return call("save its files", buffers -> buffers.save(folder));
  }

  /** Never fails. */
  public CompletableFuture<Void> refresh(String folder, List<Path> paths) {
    return paths.isEmpty()
        ? CompletableFuture.allOf()
        : call("refresh its files", buffers -> buffers.refresh(paths))
            .exceptionallyCompose(
                failure -> {
                  LOG.warn("After files changed in {}", folder, failure);
                  return CompletableFuture.allOf();
                });
  }

  /** Has the files that a finished call edited refreshed. Never fails. */
  public CompletableFuture<Void> refreshAfter(ToolCall call, Path folder) {
    return call.kind() == ToolKind.EDIT
        ? refresh(
            folder.toString(),
            call.paths().stream()
                .flatMap(path -> FolderNames.named(folder, path).stream())
                .toList())
        : CompletableFuture.allOf();
  }

  private CompletableFuture<Void> call(
      String what, Function<EditorBuffers, CompletionStage<Void>> call) {
    if (editor.isEmpty()) {
      return CompletableFuture.allOf();
    }
    return engine
        .within(
            LIMIT,
            "it",
            () -> engine.blocking(() -> call.apply(editor.get())).thenCompose(Function.identity()))
        .exceptionallyCompose(
            failure ->
                failedFuture(
                    new MusterException(
                        "the editor could not " + what + ": " + Failures.describe(failure),
                        failure)));
  }
}
