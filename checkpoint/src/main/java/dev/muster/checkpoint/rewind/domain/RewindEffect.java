package dev.muster.checkpoint.rewind.domain;

import dev.muster.checkpoint.snapshot.domain.PathChange;
import java.util.List;

/**
 * What the {@link RewindMachine} asks its driver to do, one at a time. All but the last are
 * answered with {@link RewindInput.Done} or {@link RewindInput.Failed}. More kinds may be added.
 */
public sealed interface RewindEffect {
  /** Make a change in one act. It fails unless the path really is as the change expects. */
  record Write(PathChange step) implements RewindEffect {}

  /** Take a step back, if the path is as the step left it. Otherwise there is nothing to do. */
  record Unwrite(PathChange step) implements RewindEffect {}

  /** Make the writes durable. */
  record Sync() implements RewindEffect {}

  /** Move the conversation. A refusal is {@link RewindInput.NotDone}. */
  record MoveConversation(RewindPlan.Move move) implements RewindEffect {}

  /** Find out from the journal whether this rewind has moved the conversation. */
  record AskIfMoved(RewindPlan.Move move) implements RewindEffect {}

  /** Find out whether every path is as the last of its steps leaves it. */
  record AskIfWritten(List<PathChange> steps) implements RewindEffect {}

  /** Hand over the result. The last effect. */
  record Deliver(RewindResult result) implements RewindEffect {}
}
