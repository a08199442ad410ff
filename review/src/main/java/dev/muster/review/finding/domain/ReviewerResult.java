package dev.muster.review.finding.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.review.finding.internal.domain.ParsedAnswer;
import dev.muster.review.finding.internal.domain.ReviewPromptFiles;
import dev.muster.review.finding.internal.domain.UnreadWords;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What came of asking one reviewer. Immutable, and equal by value. */
public sealed interface ReviewerResult permits ReviewerResultValue {
  /** The longest answer that is read, in characters, or in bytes for a file. */
  int MAX_ANSWER = 4 * 1024 * 1024;

  /** The most remarks in an answer, not counting repeats. */
  int MAX_REMARKS = 5_000;

  /** The words that ask a reviewer for an answer that {@link #of} can read. */
  static String answerFormat() {
    // No line of it is itself an answer, so a model that repeats it has not given one.
    return ReviewPromptFiles.fill("answer-format", Map.of());
  }

  /** Judges a turn that a host ran itself. It is ok only if it completed and can be read. */
  static ReviewerResult of(String reviewer, TurnResult turn) {
    ParsedAnswer answer = ParsedAnswer.of(turn);
    UnreadWords unread = UnreadWords.of(answer);
    Builder result =
        builder(reviewer, answer.status())
            .reason(answer.reason())
            .toolCalls(turn.toolCalls())
            .answers(List.of(new Answer(turn.text(), answer.status() == ReviewerStatus.OK)))
            .remarks(answer.remarks())
            .unread(unread.blocking())
            .asides(unread.asides());
    turn.usage().ifPresent(result::usage);
    return result.build();
  }

  /** Judges a saved answer, as if from a turn that completed. */
  static ReviewerResult of(String reviewer, String answer) {
    return of(reviewer, TurnResult.of("saved", TurnOutcome.COMPLETED, "", answer));
  }

  /** Starts on a result for a reviewer that a host has judged itself. */
  static Builder builder(String reviewer, ReviewerStatus status) {
    return new Builder(reviewer, status);
  }

  String name();

  ReviewerStatus status();

  /** Why it is not ok; if it is, empty or something that a user should know. */
  String reason();

  /** From its start to its end; zero if unknown. */
  Duration time();

  int toolCalls();

  /** Empty if the agent reported none. */
  Optional<Usage> usage();

  /** The raw text of each of its turns, whatever its status. */
  List<Answer> answers();

  /** What it found. Always empty unless it is ok. */
  List<Remark> remarks();

  /**
   * What it said that is not among its remarks and may be an objection, whatever its status: broken
   * rows, prose, and findings that it gave before it failed or was asked again. At most 100
   * passages of 2,000 characters. Each prevents approval, unless it is one of the {@link #asides}
   * or a row whose severity is below the gate.
   */
  List<String> unread();

  /**
   * Those of its {@link #unread} passages that are only shown: it was asked about them and cleared
   * them up, or it failed and they are nothing like a finding.
   */
  List<String> asides();

  /** Which files it had; empty if it had all of the change, whatever that is. */
  Optional<Coverage> coverage();

  /** A turn's text, and whether the reviewer's remarks come from it. */
  record Answer(String text, boolean counted) {}

  /**
   * Which files a reviewer had.
   *
   * @param given those whose diff it was given, in whole or in part
   * @param reviewed those that count as reviewed by it, if it is ok
   */
  record Coverage(List<String> given, List<String> reviewed) {
    public Coverage {
      given = given.stream().distinct().sorted().toList();
      reviewed = reviewed.stream().distinct().sorted().toList();
    }
  }

  /** Builds a result. Whatever is not set is empty or zero. Not thread-safe. */
  final class Builder {
    private final String name;
    private final ReviewerStatus status;
    private String reason = "";
    private Duration time = Duration.ZERO;
    private int toolCalls;
    private Optional<Usage> usage = Optional.empty();
    private List<Answer> answers = List.of();
    private List<Remark> remarks = List.of();
    private List<String> unread = List.of();
    private List<String> asides = List.of();
    private Optional<Coverage> coverage = Optional.empty();

    private Builder(String name, ReviewerStatus status) {
      this.name = Preconditions.name("the reviewer's name", name);
      this.status = requireNonNull(status, "status");
    }

    public Builder reason(String reason) {
      this.reason = requireNonNull(reason, "reason");
      return this;
    }

    public Builder time(Duration time) {
      this.time = requireNonNull(time, "time");
      return this;
    }

    public Builder toolCalls(int count) {
      toolCalls = count;
      return this;
    }

    public Builder usage(Usage usage) {
      this.usage = Optional.of(usage);
      return this;
    }

    public Builder answers(List<Answer> answers) {
      this.answers = List.copyOf(answers);
      return this;
    }

    public Builder remarks(List<Remark> remarks) {
      this.remarks = List.copyOf(remarks);
      return this;
    }

    /** The passages that may prevent approval. */
    public Builder unread(List<String> passages) {
      unread = List.copyOf(passages);
      return this;
    }

    /** The passages that are only shown. They come after the others in {@code unread}. */
    public Builder asides(List<String> passages) {
      asides = List.copyOf(passages);
      return this;
    }

    public Builder coverage(Coverage coverage) {
      this.coverage = Optional.of(coverage);
      return this;
    }

    /** Unless the status is ok, the remarks become unread rows, and no answer or file counts. */
    public ReviewerResult build() {
      boolean ok = status == ReviewerStatus.OK;
      UnreadWords words =
          UnreadWords.ofRemarks(ok ? List.of() : remarks).plus(new UnreadWords(unread, asides));
      List<String> all =
          Stream.concat(words.blocking().stream(), words.asides().stream())
              .distinct()
              .limit(ParsedAnswer.MAX_UNREAD)
              .toList();
      return new ReviewerResultValue(
          name,
          status,
          reason,
          time,
          toolCalls,
          usage,
          answers.stream()
              .map(answer -> new Answer(answer.text(), ok && answer.counted()))
              .toList(),
          ok ? remarks : List.of(),
          all,
          coverage.map(files -> ok ? files : new Coverage(files.given(), List.of())),
          Optional.of(all.size() - words.blocking().size()).filter(count -> count > 0));
    }
  }
}
