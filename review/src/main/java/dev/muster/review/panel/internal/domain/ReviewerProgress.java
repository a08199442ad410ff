package dev.muster.review.panel.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.internal.domain.ParsedAnswer;
import dev.muster.review.finding.internal.domain.UnreadWords;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where one reviewer stands, and all that it has done so far. A transition changes only the {@link
 * #copy} that it has just made, so one that anyone else can see never changes.
 */
final class ReviewerProgress implements Cloneable {
  enum Phase {
    WAITING,
    ASKING,
    CLOSING,
    ENDED
  }

  /** A turn that has ended, and those of its findings that count, if it does. */
  private record Turn(TurnResult result, boolean counted, List<Remark> remarks) {
    ReviewerResult.Answer toAnswer() {
      return new ReviewerResult.Answer(result.text(), counted);
    }
  }

  final int index;
  final PanelMachine.Member member;
  final List<ChangePart> parts;

  Phase phase = Phase.WAITING;
  Instant began = Instant.EPOCH;
  int partIndex;
  int partsGiven;
  PanelQuestion question = PanelQuestion.REVIEW_INLINE;

  /** Whether it opens the stored diffs for itself. */
  boolean opensDiffs;

  int callsStarted;
  int callsRequested;

  /** Whether it was interrupted in this turn for a tool call too many. */
  boolean overCap;

  /** What it said on this part in turns that do not count. */
  List<ParsedAnswer> drafts = List.of();

  /** The readable answer that it has been asked to clarify, which counts if that fails. */
  Optional<TurnResult> beingClarified = Optional.empty();

  Optional<String> stoppedFor = Optional.empty();
  UnreadWords unread = UnreadWords.NONE;

  /** What the report is to say of files that changed during its turns. */
  List<String> notices = List.of();

  /** Present from the moment that its status is certain. */
  Optional<ReviewerResult> result = Optional.empty();

  private List<Turn> turns = List.of();

  /** The files that, by its own account or for want of a mark, it did not read. */
  private List<String> missed = List.of();

  private boolean wroteUp;

  ReviewerProgress(int index, PanelMachine.Member member, List<ChangePart> parts) {
    this.index = index;
    this.member = member;
    this.parts = parts;
  }

  /** A shallow copy will do, since each field holds an immutable value. */
  ReviewerProgress copy() {
    try {
      return (ReviewerProgress) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  String name() {
    return member.name();
  }

  ChangePart part() {
    return parts.get(partIndex);
  }

  boolean isBusy() {
    return phase == Phase.ASKING || phase == Phase.CLOSING;
  }

  boolean mayBeAskedAgain() {
    return question != PanelQuestion.RESTATE && question != PanelQuestion.WRITE_UP;
  }

  /** On this part. Some agents ask permission for a call that they never announce. */
  int calls() {
    return Math.max(callsStarted, callsRequested);
  }

  /** Takes a turn that gives findings, or says that there are none. */
  void count(TurnResult turn, List<Remark> remarks, Optional<List<String>> filesRead) {
    turns = Immutable.plus(turns, new Turn(turn, true, remarks));
    wroteUp |= question == PanelQuestion.WRITE_UP;
    missed = Stream.concat(missed.stream(), filesNotRead(filesRead).stream()).toList();
  }

  /** With the hunks in its prompt, it has been shown them, and only the cap leaves a doubt. */
  private List<String> filesNotRead(Optional<List<String>> listed) {
    if (opensDiffs) {
      String words = turns.stream().map(turn -> turn.result().text()).collect(joining("\n"));
      return new ChangePart(part().unmarkedIn(words)).paths();
    }
    return question == PanelQuestion.WRITE_UP
        ? listed.map(part()::pathsNotIn).orElse(part().paths())
        : List.of();
  }

  /** Takes a turn that a later one says again. */
  void supersede(TurnResult turn) {
    turns = Immutable.plus(turns, new Turn(turn, false, List.of()));
  }

  /** Takes a turn that does not count, and whose words are unread unless a later one has them. */
  void setAside(TurnResult turn, ParsedAnswer answer) {
    supersede(turn);
    drafts = Immutable.plus(drafts, answer);
  }

  /** Moves on from a part, which this answer settles. */
  void finishPart(ParsedAnswer answer) {
    unread = unread.plus(UnreadWords.of(answer));
    for (ParsedAnswer draft : drafts) {
      unread = unread.plus(UnreadWords.ofRemarks(draft.remarksNotIn(answer)));
      unread = unread.plus(UnreadWords.after(draft, answer));
    }
    drafts = List.of();
    partIndex++;
  }

  /** Its result, if it ends now. */
  ReviewerResult toResult(ReviewerStatus status, String reason, Instant now) {
    boolean skipped = status == ReviewerStatus.SKIPPED;
    String where =
        skipped || parts.size() == 1
            ? ""
            : " (part " + (partIndex + 1) + " of " + parts.size() + ")";
    List<String> given =
        parts.stream().limit(partsGiven).flatMap(part -> part.paths().stream()).toList();
    Set<String> notRead = Set.copyOf(missed);
    UnreadWords words =
        drafts.stream().map(UnreadWords::ofFailure).reduce(unread, UnreadWords::plus);
    ReviewerResult.Builder builder =
        ReviewerResult.builder(name(), status)
            .reason(status == ReviewerStatus.OK ? caveats(notRead.size()) : reason + where)
            // The wall clock may have been set back.
            .time(skipped || now.isBefore(began) ? Duration.ZERO : Duration.between(began, now))
            .toolCalls(turns.stream().mapToInt(turn -> turn.result().toolCalls()).sum())
            .answers(turns.stream().map(Turn::toAnswer).toList())
            .remarks(turns.stream().flatMap(turn -> turn.remarks().stream()).toList())
            .unread(words.blocking())
            .asides(words.asides())
            .coverage(
                new ReviewerResult.Coverage(given, Immutable.without(given, notRead::contains)));
    turns.stream()
        .flatMap(turn -> turn.result().usage().stream())
        .reduce(Usage::plus)
        .ifPresent(builder::usage);
    return builder.build();
  }

  /** What a user should know of a reviewer that is ok. */
  private String caveats(int filesNotRead) {
    List<String> caveats = new ArrayList<>();
    if (wroteUp) {
      caveats.add("it was stopped at the tool cap, and wrote up what it had");
    }
    if (filesNotRead > 0) {
      caveats.add(
          "it did not give the marks of, or list as read, " + filesNotRead + " of its files");
    }
    return String.join("; ", caveats);
  }
}
