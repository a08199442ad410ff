package dev.muster.examples.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Repeated measurements of one thing. */
final class Samples {
  private final List<Double> values = new ArrayList<>();

  void add(double value) {
    values.add(value);
    Collections.sort(values);
  }

  double median() {
    return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
  }

  String range() {
    return String.format(Locale.ROOT, "%.2f to %.2f", values.get(0), values.get(values.size() - 1));
  }

  /** The median and the range, for a table; nothing if there is no measurement. */
  @Override
  public String toString() {
    return values.isEmpty() ? "" : String.format(Locale.ROOT, "%.2f (%s)", median(), range());
  }

  /** The seconds since a reading of {@link System#nanoTime}. */
  static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }
}
