package dev.muster.orchestration;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.panel.domain.ReviewEvent;
import java.time.Instant;
import java.util.Optional;

/**
 * Something that happened in a {@link Muster}, with where and when. More kinds may be added, so a
 * listener should pass over those that it does not know.
 */
public sealed interface MusterEvent {
  /** When it happened, by the Muster's scheduler, however late the listener gets it. */
  Instant at();

  /** A run's own event, such as a check's. What its members do comes as {@link FromSession}. */
  record FromRun(Instant at, String run, RunSpec spec, RunEvent event) implements MusterEvent {}

  /**
   * An event of a member's or a reviewer's session, or of a chat.
   *
   * @param session the session's id, which for a chat is the chat's
   * @param name the member's, the reviewer's or the chat's
   * @param run empty for a chat, and for a review that is no run's gate
   * @param review present for a reviewer
   * @param model the one in force, if the agent or the options name it
   */
  record FromSession(
      Instant at,
      String session,
      String name,
      Optional<String> run,
      Optional<String> review,
      Optional<String> model,
      SessionEvent event)
      implements MusterEvent {}

  /**
   * An event of a review by the panel. What its reviewers do comes as {@link FromSession}.
   *
   * @param run the run whose gate it is; empty for one of {@link Muster#review}
   * @param report comes with {@link ReviewEvent.ReviewEnded}, unless the review failed
   */
  record FromReview(
      Instant at,
      String review,
      Optional<String> run,
      ReviewEvent event,
      Optional<ReviewReport> report)
      implements MusterEvent {}

  /** An event of {@link Muster#checkpoints}. */
  record FromCheckpoints(Instant at, CheckpointEvent event) implements MusterEvent {}

  /** An event of {@link Muster#radar}. A run's own radar reports through {@link FromRun}. */
  record FromRadar(Instant at, RadarEvent event) implements MusterEvent {}

  /**
   * A call is starting or taking over a run, starting a review, or prompting a chat. It comes
   * before the events that it causes, and only to a listener that has a supplier of contexts.
   *
   * @param id the run's, the review's or the chat's
   * @param turn present for a prompt
   * @param context what the supplier gave on the caller's thread
   */
  record Called(Instant at, String id, Optional<String> turn, Object context)
      implements MusterEvent {}

  /**
   * This Muster has let go of a run or a session, or lost the session's journal. What was under way
   * gets no event for its end until it is taken up again.
   *
   * @param id the run's or the session's
   */
  record Released(Instant at, String id) implements MusterEvent {}

  /**
   * This listener fell so far behind that it was spared this many events.
   *
   * @param at when it began to catch up
   */
  record Missed(Instant at, long count) implements MusterEvent {}

  /** The Muster was closed. The last event. */
  record Closed(Instant at) implements MusterEvent {}
}
