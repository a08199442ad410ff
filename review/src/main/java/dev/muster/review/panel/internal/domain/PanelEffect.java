package dev.muster.review.panel.internal.domain;

import dev.muster.review.finding.domain.ReviewerResult;
import java.time.Duration;
import java.util.List;

/** What the panel machine has its driver do. A reviewer is given by its index in the panel. */
public sealed interface PanelEffect {
  /** Sends a prompt in the reviewer's session, which is opened first if there is none. */
  record Ask(int reviewer, String prompt) implements PanelEffect {}

  /** Stops the turn that was asked for. */
  record Interrupt(int reviewer) implements PanelEffect {}

  /** Closes the reviewer's session. */
  record Close(int reviewer) implements PanelEffect {}

  /** Starts the reviewer's clock. */
  record SetTimer(int reviewer, Duration delay) implements PanelEffect {}

  /** The last effect: every reviewer has ended. */
  record Finish(List<ReviewerResult> results, List<String> notices) implements PanelEffect {}
}
