package dev.muster.review.finding.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.Severity;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What can still be told of a row that was meant as a finding, and could not be read. */
public final class UnreadRows {
  /** A word where a severity would stand: after its key, at the start, or alone in a cell. */
  private static final Pattern CLAIM =
      Pattern.compile(
          "(?i)severity\\W{1,8}+(\\p{L}{1,20}+)|^\\W{0,8}+(?!severity)(\\p{L}{1,20}+)(?![\\w/]|\\.\\w)|[|:]\\W{0,4}(\\p{L}{1,20}+)[*_`\\]\\h]{0,8}+\\|");

  /** A place in the code, a finding's key, or the stump of a grave row. */
  private static final Pattern FINDING =
      Pattern.compile(
          "\\w:\\d|\\w\\.\\w{1,9}+[`\\h]*+\\||^(?:CR|HI)[A-Z]*+$|(?i:[\"'](?:severity|problem|file|path|description|message|title)[\"'])");

  private UnreadRows() {}

  /** The highest severity that it names. */
  static Optional<Severity> stated(String row) {
    return CLAIM
        .matcher(row)
        .results()
        .flatMap(claim -> Stream.of(1, 2, 3).map(claim::group).filter(Objects::nonNull))
        .flatMap(word -> Fields.severity(word).stream())
        .reduce((a, b) -> a.isAtLeast(b) ? a : b);
  }

  /** Whether a finding this grave may be among them. One that names no severity may have any. */
  public static boolean mayReach(List<String> rows, Severity gate) {
    return rows.size() >= Reading.MAX_UNREAD || rows.stream().anyMatch(row -> mayReach(row, gate));
  }

  private static boolean mayReach(String row, Severity gate) {
    return stated(row)
        .map(severity -> severity.isAtLeast(gate))
        .orElseGet(() -> FINDING.matcher(row).find());
  }

  /**
   * The rows of a draft that the answer which replaces it has nothing grave enough to stand for.
   */
  public static List<String> dropped(String draft, Reading answer) {
    Reading before = AnswerReader.read(draft);
    return Stream.concat(before.remarks().stream().map(UnreadRows::row), before.unread().stream())
        .filter(
            row ->
                answer.remarks().isEmpty()
                    ? mayReach(row, Severity.LOW)
                    : stated(row).filter(severity -> !reaches(answer, severity)).isPresent())
        .limit(Reading.MAX_UNREAD)
        .toList();
  }

  private static boolean reaches(Reading answer, Severity severity) {
    return answer.remarks().stream().anyMatch(remark -> remark.severity().isAtLeast(severity));
  }

  static String row(Remark remark) {
    return Excerpts.line(remark.severity() + "|" + remark.location() + "|" + remark.problem(), 500);
  }
}
