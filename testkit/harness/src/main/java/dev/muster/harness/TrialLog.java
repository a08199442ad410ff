package dev.muster.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What happened in a trial. A violation is kept here rather than thrown, since most are seen inside
 * a callback whose exceptions the engine contains.
 */
final class TrialLog {
  private static final int LINE_LENGTH = 160;

  private final SimulatedTime time;
  private final List<Line> lines = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();
  private Optional<Violation> violation = Optional.empty();

  /** Holds an immutable value, since few transcripts are ever put into words. */
  record Line(long millis, String source, Object what) {
    @Override
    public String toString() {
      String text = what.toString().replace("\n", "\\n");
      return String.format(
          Locale.ROOT,
          "%9.3f %-7s %s",
          millis / 1000.0,
          source,
          text.length() > LINE_LENGTH ? text.substring(0, LINE_LENGTH) + "..." : text);
    }
  }

  TrialLog(SimulatedTime time) {
    this.time = time;
  }

  void add(String source, Object what) {
    if (violation.isEmpty()) {
      lines.add(new Line(time.millis(), source, what));
    }
  }

  void fault(String what) {
    add("fault", what);
    faults.add(what);
  }

  void violated(Invariant invariant, String detail) {
    if (violation.isEmpty()) {
      Violation found = new Violation(invariant, detail);
      add("BROKEN", found);
      violation = Optional.of(found);
    }
  }

  void require(boolean holds, Invariant invariant, Supplier<String> detail) {
    if (!holds) {
      violated(invariant, detail.get());
    }
  }

  boolean hasFault() {
    return !faults.isEmpty();
  }

  List<String> faults() {
    return List.copyOf(faults);
  }

  Optional<Violation> violation() {
    return violation;
  }

  List<Line> lines() {
    return List.copyOf(lines);
  }
}
