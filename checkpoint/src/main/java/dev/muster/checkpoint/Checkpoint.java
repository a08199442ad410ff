package dev.muster.checkpoint;

import dev.muster.checkpoint.snapshot.domain.Uncovered;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A moment that can be returned to. Immutable. It may gain methods, so only Muster implements it.
 */
public interface Checkpoint {
  /** For a turn's checkpoint, the turn's id. */
  String id();

  Path folder();

  Instant at();

  /** The id of its session; empty if it is of the folder alone. */
  Optional<String> session();

  /** Whether it was taken at the start of a turn, and not by a call to {@link Checkpoints#take}. */
  boolean isTurn();

  /** Whether, when it was listed, there were changes to files that a rewind could take back. */
  boolean canCode();

  /** Whether, when it was listed, the conversation could be rewound to it. */
  boolean canConversation();

  /**
   * The first 100 paths that were too large, unreadable or no files. Ignored ones are not named.
   */
  List<Uncovered> uncovered();
}
