package dev.muster.review.panel.internal.domain;

import dev.muster.core.turn.domain.TurnResult;

/** What the panel machine is told. A seat is a reviewer's place in the panel. */
public sealed interface PanelInput {
  /** The reviewers may start. */
  record Begin() implements PanelInput {}

  /** All must stop, at the deadline or on request. */
  record Halt(String reason) implements PanelInput {}

  /** Something about one reviewer. */
  sealed interface OfSeat extends PanelInput {
    int seat();
  }

  /** It began a tool call, or only asked leave for one. */
  record ToolBegan(int seat, boolean onlyAsked, String title) implements OfSeat {}

  /** An attempt at its turn failed after it had said this, and will be made again. */
  record Abandoned(int seat, String text) implements OfSeat {}

  /** Its turn ended. Every question gets one of these. */
  record Answered(int seat, TurnResult turn) implements OfSeat {}

  /** Its session is closed, and its agent gone. */
  record Closed(int seat) implements OfSeat {}

  /** Its time limit has passed. */
  record TimeUp(int seat) implements OfSeat {}
}
