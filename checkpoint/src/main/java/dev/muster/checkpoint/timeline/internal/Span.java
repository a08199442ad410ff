package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.timeline.internal.TimelineEntry.Taken;
import java.util.List;
import java.util.Optional;

/** A stretch of time whose changes a rewind may take back. */
public sealed interface Span {
  /** The checkpoint with which it, or its turn, began. */
  Taken start();

  /** Everything since a checkpoint. */
  record Everything(Taken start) implements Span {}

  /**
   * A part of a turn in which no other began or ended.
   *
   * @param to empty for the present
   * @param others the reports of the other turns that were running, where they have one
   * @param unknownTurnFolders the folders in which turns were running of which nothing more is
   *     known
   */
  record InTurn(
      Taken start,
      ObjectId from,
      Optional<ObjectId> to,
      TurnReport report,
      List<TurnReport> others,
      List<String> unknownTurnFolders)
      implements Span {}

  /**
   * What a rewind wrote.
   *
   * @param undone whether a later span is its redo, or it is the redo of an earlier one
   */
  record Written(TimelineEntry.RewindBegan rewind, boolean undone) implements Span {
    @Override
    public Taken start() {
      return rewind.saved();
    }
  }
}
