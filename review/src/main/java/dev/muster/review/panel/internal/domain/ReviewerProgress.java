package dev.muster.review.panel.internal.domain;

import dev.muster.core.turn.domain.TurnResult;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.internal.domain.ParsedAnswer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One reviewer's progress. A transition changes only the {@link #copy} that it has just made, so a
 * seat that anyone else can see never changes.
 */
final class ReviewerProgress {
  enum Phase {
    WAITING,
    ASKING,
    CLOSING,
    ENDED
  }

  Phase phase = Phase.WAITING;
  Instant began = Instant.EPOCH;
  int part;
  PanelQuestion question = PanelQuestion.SHOWN;

  /** Whether it opens the diffs for itself. */
  boolean opens;

  /** The calls that it has begun on this part, and those that it has asked leave for. */
  int started;

  int asked;

  /** Whether it was interrupted in this turn for a tool call too many. */
  boolean overCap;

  /** What it said on this part in turns that do not count. */
  List<ParsedAnswer> drafts = List.of();

  /** The readable answer that it has been asked to clarify, which stands if that fails. */
  Optional<TurnResult> first = Optional.empty();

  Optional<String> stoppedFor = Optional.empty();
  Tally tally = Tally.NONE;

  /** What the report is to say of files that changed during its turns. */
  List<String> notices = List.of();

  /** Present from the moment that its status is certain. */
  Optional<ReviewerResult> result = Optional.empty();

  ReviewerProgress copy() {
    ReviewerProgress copy = new ReviewerProgress();
    copy.phase = phase;
    copy.began = began;
    copy.part = part;
    copy.question = question;
    copy.opens = opens;
    copy.started = started;
    copy.asked = asked;
    copy.overCap = overCap;
    copy.drafts = drafts;
    copy.first = first;
    copy.stoppedFor = stoppedFor;
    copy.tally = tally;
    copy.notices = notices;
    copy.result = result;
    return copy;
  }

  boolean isBusy() {
    return phase == Phase.ASKING || phase == Phase.CLOSING;
  }

  /** Some agents ask leave for a call that they never announce, and most do both. */
  int calls() {
    return Math.max(started, asked);
  }
}
