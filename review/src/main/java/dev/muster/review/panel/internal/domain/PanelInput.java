package dev.muster.review.panel.internal.domain;

import dev.muster.core.turn.domain.TurnResult;

/** What the panel machine is told. A reviewer is given by its index in the panel. */
public sealed interface PanelInput {
  /** The reviewers may start. */
  record Begin() implements PanelInput {}

  /** All must stop, at the deadline or on request. */
  record Halt(String reason) implements PanelInput {}

  /** Something about one reviewer. */
  sealed interface AboutReviewer extends PanelInput {
    int reviewer();
  }

  /** It began a tool call, or only asked permission for one. */
  record ToolBegan(int reviewer, boolean onlyAsked, String title) implements AboutReviewer {}

  /** An attempt at its turn failed after it had said this, and will be made again. */
  record Abandoned(int reviewer, String text) implements AboutReviewer {}

  /** Its turn ended. Every question gets one of these. */
  record Answered(int reviewer, TurnResult turn) implements AboutReviewer {}

  /** Its session is closed, and its agent gone. */
  record Closed(int reviewer) implements AboutReviewer {}

  /** Its time limit has passed. */
  record TimeUp(int reviewer) implements AboutReviewer {}
}
