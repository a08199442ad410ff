package dev.muster.review.finding.internal.domain;

import dev.muster.core.turn.domain.TurnResult;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewerStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What an answer says.
 *
 * @param reason why it is not readable
 * @param remarks its findings, which count only if it is readable
 * @param filesRead the entries of its list of the files that it read, if it has one
 */
public record ParsedAnswer(
    Kind kind,
    String reason,
    List<Remark> remarks,
    List<UnreadPassage> unread,
    Optional<List<String>> filesRead) {
  public static final int MAX_UNREAD = 100;

  /** How far an answer can be used. */
  public enum Kind {
    /** It has findings, or says that there are none. */
    READABLE,
    /** It says something, but not in the format, so asking again may help. */
    PROSE,
    /** It says that the review was not done. */
    GAVE_UP,
    /** It is blank or past a limit, or its turn failed. */
    UNUSABLE,
    /** Its turn was stopped. */
    STOPPED
  }

  /** A turn that did not complete is never readable, however finished its text looks. */
  public static ParsedAnswer of(TurnResult turn) {
    ParsedAnswer text = AnswerReader.read(turn.text());
    String reason =
        turn.reason().isBlank() ? "its turn ended as " + turn.outcome().label() : turn.reason();
    return switch (turn.outcome()) {
      case COMPLETED -> text;
      case FAILED, REFUSED -> text.as(Kind.UNUSABLE, reason);
      case STALLED, LOOPING, ABORTED, TRUNCATED, INTERRUPTED -> text.as(Kind.STOPPED, reason);
    };
  }

  /** What an attempt had said when it failed and was made again. */
  public static ParsedAnswer ofAbandoned(String text) {
    return AnswerReader.read(text).as(Kind.UNUSABLE, "it was tried again").unfinished();
  }

  /** As work that will be taken up again, so that what it could not do yet is no objection. */
  public ParsedAnswer unfinished() {
    List<UnreadPassage> passages =
        unread.stream()
            .map(
                said ->
                    said.isLikeAFinding()
                        ? said
                        : new UnreadPassage(said.text(), UnreadPassage.Kind.UNCLEAR))
            .toList();
    return new ParsedAnswer(kind, reason, remarks, passages, filesRead);
  }

  /** Those of its findings for which the other has none as severe in the same place. */
  public List<Remark> remarksNotIn(ParsedAnswer other) {
    List<Remark> unmatched = new ArrayList<>(other.remarks);
    List<Remark> rest = new ArrayList<>(remarks);
    // One finding stands for one, and first for its own twin.
    rest.removeIf(unmatched::remove);
    rest.removeIf(
        remark ->
            unmatched.stream()
                .filter(again -> again.severity().isAtLeast(remark.severity()))
                .filter(again -> ProseLocations.overlap(again.location(), remark.location()))
                .findFirst()
                .map(unmatched::remove)
                .orElse(false));
    return rest;
  }

  private ParsedAnswer as(Kind other, String why) {
    return new ParsedAnswer(other, why, remarks, unread, Optional.empty());
  }

  public ReviewerStatus status() {
    return switch (kind) {
      case READABLE -> ReviewerStatus.OK;
      case PROSE, GAVE_UP, UNUSABLE -> ReviewerStatus.FAILED;
      case STOPPED -> ReviewerStatus.ABORTED;
    };
  }
}
