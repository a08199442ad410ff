package dev.muster.review.finding.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Added;
import dev.muster.core.text.internal.Excerpts;
import java.util.List;
import java.util.Optional;

/** One problem, with all who reported it. Immutable, and equal by value. */
public sealed interface Finding permits FindingValue {
  /** The highest that any source gave it. */
  Severity severity();

  /** Inside one hunk if it is {@link #anchored}; otherwise only what a reviewer claimed. */
  Location location();

  /** Whether the diff shows its location. Only then may it be placed inline. */
  boolean anchored();

  /** Whether it is anchored in a deleted file, so that its lines are the old ones. */
  boolean inDeletedFile();

  /** In the words of its first source. */
  default String problem() {
    return sources().get(0).remark().problem();
  }

  /** The first that a source gives; empty if none does. */
  default String fix() {
    return FindingValue.first(sources(), Remark::fix);
  }

  /** The first that a source gives; empty if none does. */
  default String category() {
    return FindingValue.first(sources(), Remark::category);
  }

  /** One for each reviewer that reported it, the most severe first. */
  List<Source> sources();

  default int votes() {
    return sources().size();
  }

  /**
   * 32 hexadecimal digits, unique in the report, made from the file, the text of the line and the
   * words of the problem, and from no line number. One that is {@link #standing} keeps its earlier
   * fingerprint, however it is worded now.
   */
  String fingerprint();

  /** Whether the earlier review had it too. With no earlier review, all are new. */
  boolean standing();

  /**
   * Whether it was {@linkplain ReviewAggregator.Builder#dismissed dismissed}, and does not count.
   */
  boolean dismissed();

  /**
   * Hexadecimal digits that stand for the text of its line and of those around it, by which a later
   * review finds the line again. Empty if it is not anchored.
   */
  String context();

  /** What a later review needs to know it again. */
  default Known known() {
    return new Known(
        fingerprint(),
        severity(),
        location().file(),
        problem(),
        Optional.of(new Details(location().line(), location().endLine(), context(), sources())));
  }

  /** A remark, and the reviewer that was asked, whatever name it signed with. */
  record Source(String reviewer, Remark remark) {}

  /**
   * Where an earlier finding was, and all that was said of it.
   *
   * @param line 0 if it had none
   * @param context as {@link Finding#context} gave it, or empty
   */
  record Details(int line, int endLine, String context, List<Source> sources) {
    public Details {
      if (line < 0 || endLine < line) {
        throw new IllegalArgumentException(
            "a finding cannot run from line " + line + " to line " + endLine);
      }
      if (!LineTracker.CONTEXT.matcher(context).matches()) {
        throw new IllegalArgumentException("'" + Excerpts.line(context, 60) + "' is no context");
      }
      sources = List.copyOf(sources);
    }
  }

  /** A finding of an earlier review. Without its details, it is less often known again. */
  record Known(
      String fingerprint,
      Severity severity,
      String file,
      String problem,
      @Added Optional<Details> details) {
    public Known {
      if (!FindingValue.FINGERPRINT.matcher(fingerprint).matches()) {
        throw new IllegalArgumentException(
            "'" + Excerpts.line(fingerprint, 40) + "' is no fingerprint");
      }
      requireNonNull(severity, "severity");
      requireNonNull(file, "file");
      requireNonNull(problem, "problem");
      requireNonNull(details, "details");
    }

    public Known(String fingerprint, Severity severity, String file, String problem) {
      this(fingerprint, severity, file, problem, Optional.empty());
    }

    /** Where it was in the earlier review. */
    public Location location() {
      return new Location(
          file, details.map(Details::line).orElse(0), details.map(Details::endLine).orElse(0));
    }

    String context() {
      return details.map(Details::context).orElse("");
    }

    List<Source> sources() {
      return details.map(Details::sources).orElse(List.of());
    }
  }
}
