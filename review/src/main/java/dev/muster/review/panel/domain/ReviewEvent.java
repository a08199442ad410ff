package dev.muster.review.panel.domain;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.review.finding.domain.ReviewerResult;
import java.util.Optional;

/** A review's progress. More kinds may be added, so pass over those that you do not know. */
public sealed interface ReviewEvent {
  /**
   * The change has been read.
   *
   * @param change what was compared, such as "the changes since main"
   * @param files how many changed, the excluded ones among them
   */
  record ChangeRead(String change, int files, int excluded, boolean large) implements ReviewEvent {}

  /** A reviewer begins on a part of the change. Parts count from 1. */
  record PartStarted(String reviewer, int part, int parts) implements ReviewEvent {}

  /** A reviewer has a session, whose history the journal holds under this id. */
  record SessionOpened(String reviewer, String session) implements ReviewEvent {}

  /**
   * An event of a reviewer's session. Only {@code Review.subscribeWithActivity} gives these.
   *
   * @param model the one in force, if the agent or the options name it
   */
  record ReviewerActivity(
      String reviewer, String session, Optional<String> model, SessionEvent event)
      implements ReviewEvent {}

  /** A reviewer began its n-th tool call on this part. Those past the cap are not told. */
  record ToolCalled(String reviewer, int number, int cap, String title) implements ReviewEvent {}

  /** A reviewer's answer would not do, and it gets one more turn. */
  record AskedAgain(String reviewer, String reason) implements ReviewEvent {}

  /** A reviewer is done. Each ends once, even one that never started. */
  record ReviewerEnded(ReviewerResult result) implements ReviewEvent {}

  /** The last event. The review's result tells how it ended. */
  record ReviewEnded() implements ReviewEvent {}

  /** This listener was spared this many events, since it came late or fell behind. */
  record Missed(long count) implements ReviewEvent {}
}
