package dev.muster.checkpoint.rewind.domain;

import dev.muster.checkpoint.snapshot.domain.PathChange;
import java.util.List;
import java.util.Optional;

/**
 * What the {@link RewindMachine} asks its driver to store; no listener gets it. More kinds may be
 * added.
 */
public sealed interface RewindEvent {
  /** It is about to take these steps. With no end after it, they may be half done. */
  record Started(List<PathChange> steps, Optional<RewindPlan.Move> move) implements RewindEvent {
    public Started {
      steps = List.copyOf(steps);
    }
  }

  /** It was finished, or else undone. */
  record Ended(boolean applied) implements RewindEvent {}
}
