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

  /** No line of this is itself an answer, so a model that repeats it has not given one. */
  public static final String FORMAT =
      """
      Write one line for each finding, most serious first, with five fields parted by pipes:

      SEVERITY|FILE:LINE|PROBLEM|FIX|CATEGORY

      - SEVERITY is one of four words. CRITICAL: it can be exploited, loses or corrupts data, or \
      breaks the product for most users. HIGH: wrong behaviour in realistic use, which should stop \
      the merge. MEDIUM: a real fault with limited reach, or a likely cause of future ones. LOW: \
      worth mending, but harmless if left.
      - FILE is the path from the repository's root. LINE is the line's number after the change, \
      or a short range such as 40-44. Point at a line that the diff shows. If the harm is done \
      elsewhere, point at the changed line that causes it.
      - PROBLEM says, in one or two sentences, what goes wrong and for which input or state. Name \
      the functions and variables concerned.
      - FIX says in one sentence what to change.
      - CATEGORY is one word, such as correctness, security, performance, tests or design.

      A program reads your answer. Keep each finding on one line, report each problem once, and \
      put a backslash before a pipe that is part of your text. Write no summary or comment: any \
      other words are taken as a possible objection.

      If you reviewed the change and found nothing to report, write NO_FINDINGS on a line of its \
      own. That is a good answer, and it will be taken as approval. So if you could not review the \
      change, never write it: begin a line with REVIEW_INCOMPLETE: and give the reason.""";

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
