package dev.muster.checkpoint.internal;

import dev.muster.checkpoint.rewind.internal.EditorCalls;
import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnResult;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Keeps an agent from editing a file whose newer text the editor could not save. */
public final class EditorHook implements TurnHook {
  private final EditorCalls saving;
  private final EditorCalls refreshing;

  /**
   * @param refreshes true for turns that have no checkpoint, whose hook would do that
   */
  public EditorHook(Engine engine, EditorBuffers editor, boolean refreshes) {
    saving = new EditorCalls(engine, Optional.of(editor));
    refreshing = refreshes ? saving : new EditorCalls(engine, Optional.empty());
  }

  @Override
  public boolean required() {
    return true;
  }

  @Override
  public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
    return saving.save(turn.folder()).thenApply(saved -> prompt);
  }

  @Override
  public CompletionStage<Void> toolEnded(Context turn, ToolCall call) {
    return refreshing.refreshAfter(call, turn.folder());
  }

  @Override
  public CompletionStage<Void> after(Context turn, TurnResult result) {
    return abandoned(turn);
  }

  @Override
  public CompletionStage<Void> abandoned(Context turn) {
    return refreshing.refresh(turn.folder().toString(), List.of(turn.folder()));
  }
}
