package dev.muster.review.panel.internal.domain;

import dev.muster.review.finding.domain.ReviewerResult;
import java.time.Duration;
import java.util.List;

/** What the panel machine has its driver do. */
public sealed interface PanelEffect {
  /** Sends a prompt in the seat's session, which is opened first if there is none. */
  record Ask(int seat, String prompt) implements PanelEffect {}

  /** Stops the turn that was asked for. */
  record Interrupt(int seat) implements PanelEffect {}

  /** Closes the seat's session. */
  record Close(int seat) implements PanelEffect {}

  /** Starts the seat's clock. */
  record SetTimer(int seat, Duration delay) implements PanelEffect {}

  /** The last effect: every reviewer has ended. */
  record Finish(List<ReviewerResult> results, List<String> notices) implements PanelEffect {}
}
