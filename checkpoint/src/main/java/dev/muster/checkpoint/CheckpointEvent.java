package dev.muster.checkpoint;

import java.nio.file.Path;
import java.util.OptionalLong;

/** Something to show while checkpoints are at work. It is not stored. More kinds may be added. */
public sealed interface CheckpointEvent {
  /**
   * Long work has reached another thousand paths.
   *
   * @param total empty while it is not known
   */
  record Progress(Path folder, Stage stage, long done, OptionalLong total)
      implements CheckpointEvent {}

  /**
   * A turn no longer counts as running, so its diff is final and {@link Checkpoint#canCode} says
   * whether it can be rewound.
   */
  record TurnRecorded(String session, String turn) implements CheckpointEvent {}

  /** A rewind that a crash had cut short has been finished, or else undone. */
  record Recovered(Path folder, boolean applied) implements CheckpointEvent {}

  /**
   * A file was saved twice in the moment in which a rewind replaced it. The later save has its
   * name, and the earlier content is in this file.
   */
  record KeptAside(Path file) implements CheckpointEvent {}

  /** Part of the store could not be read and was passed over. */
  record Damaged(String description) implements CheckpointEvent {}

  /** This listener fell so far behind that it was spared this many events. */
  record Missed(long count) implements CheckpointEvent {}

  /** What long work is doing. More stages may be added. */
  enum Stage {
    LISTING,
    READING,
    WRITING
  }
}
