package dev.muster.review.panel.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.internal.domain.UnreadWords;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that one reviewer has done so far.
 *
 * @param missed the files that it was given and, by its own account or for want of a mark, did not
 *     read
 */
record Tally(
    int toolCalls,
    Optional<Usage> usage,
    List<ReviewerResult.Answer> answers,
    List<Remark> remarks,
    UnreadWords unread,
    List<String> given,
    List<String> missed,
    boolean wasCapped) {
  static final Tally NONE =
      new Tally(
          0, Optional.empty(), List.of(), List.of(), UnreadWords.NONE, List.of(), List.of(), false);

  Tally given(ChangePart part) {
    return new Tally(
        toolCalls, usage, answers, remarks, unread, both(given, part.paths()), missed, wasCapped);
  }

  /** The text of all its turns. */
  String said() {
    return answers.stream().map(answer -> answer.text() + "\n").collect(joining());
  }

  /** After a turn whose answer does not count. */
  Tally setAside(TurnResult turn) {
    return spent(turn, false);
  }

  Tally unread(UnreadWords more) {
    return new Tally(
        toolCalls, usage, answers, remarks, unread.plus(more), given, missed, wasCapped);
  }

  /** After a turn that gives findings, or says that there are none. */
  Tally counted(TurnResult turn, List<Remark> found, List<String> notRead, boolean capped) {
    return new Tally(
            toolCalls,
            usage,
            answers,
            both(remarks, found),
            unread,
            given,
            both(missed, notRead),
            wasCapped || capped)
        .spent(turn, true);
  }

  private Tally spent(TurnResult turn, boolean counted) {
    return new Tally(
        toolCalls + turn.toolCalls(),
        Stream.concat(usage.stream(), turn.usage().stream()).reduce(Usage::plus),
        Immutable.plus(answers, new ReviewerResult.Answer(turn.text(), counted)),
        remarks,
        unread,
        given,
        missed,
        wasCapped);
  }

  ReviewerResult result(String name, ReviewerStatus status, String reason, Duration time) {
    Set<String> notRead = new HashSet<>(missed);
    List<String> notes = new ArrayList<>();
    if (wasCapped) {
      notes.add("it was stopped at the tool cap, and wrote up what it had");
    }
    if (!notRead.isEmpty()) {
      notes.add(
          "it did not give the marks of, or list as read, " + notRead.size() + " of its files");
    }
    ReviewerResult.Builder result =
        ReviewerResult.builder(name, status)
            .reason(status == ReviewerStatus.OK ? String.join("; ", notes) : reason)
            .time(time)
            .toolCalls(toolCalls)
            .answers(answers)
            .remarks(remarks)
            .unread(unread.standing())
            .asides(unread.asides())
            .coverage(
                new ReviewerResult.Coverage(given, Immutable.without(given, notRead::contains)));
    usage.ifPresent(result::usage);
    return result.build();
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
