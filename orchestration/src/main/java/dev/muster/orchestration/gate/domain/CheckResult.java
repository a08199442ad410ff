package dev.muster.orchestration.gate.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.Usage;
import java.util.Optional;

/** How a gate or a setup command went. Immutable, and equal by value. */
public sealed interface CheckResult permits CheckResultValue {
  static CheckResult pass() {
    return new CheckResultValue(
        true, "passed", "", Optional.empty(), Optional.empty(), Optional.empty());
  }

  /** A failure, with a few words on how, such as "exited with code 1". */
  static CheckResult fail(String summary) {
    return new CheckResultValue(
        false, summary, "", Optional.empty(), Optional.empty(), Optional.empty());
  }

  boolean passed();

  /** One line. */
  String summary();

  /** What the team needs in order to act on it. The last 8,000 characters are kept. */
  String output();

  /**
   * What the check spent on models, which counts against the run's budget; empty if it did not say.
   */
  Optional<Usage> usage();

  /**
   * What the user should know of a gate's check, passed or not. It joins the run's notices, after
   * the gate's name.
   */
  Optional<String> notice();

  /** What kept a failed check from judging the code at all, if anything. */
  Optional<Trouble> trouble();

  default CheckResult withOutput(String output) {
    return new CheckResultValue(
        passed(),
        summary(),
        Excerpts.tail(output.stripTrailing(), CheckResultValue.OUTPUT_LIMIT),
        usage(),
        notice(),
        trouble());
  }

  default CheckResult withUsage(Usage usage) {
    return new CheckResultValue(
        passed(), summary(), output(), Optional.of(usage), notice(), trouble());
  }

  default CheckResult withNotice(String notice) {
    return new CheckResultValue(
        passed(), summary(), output(), usage(), Optional.of(notice), trouble());
  }

  default CheckResult withTrouble(Trouble trouble) {
    return new CheckResultValue(
        false, summary(), output(), usage(), notice(), Optional.of(trouble));
  }

  /** Why a check gave no verdict on the code. More may be added. */
  enum Trouble {
    /** Its program could not be found or run. */
    MISSING,
    TIMED_OUT,
    /** A setup command failed in the clean checkout. */
    SETUP_FAILED
  }
}
