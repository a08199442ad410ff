package dev.muster.orchestration;

import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sweeps over the moments of a run: every one under {@code -Pinterop}, and otherwise a sample. */
final class Sweeps {
  /** How far to go from one moment to the next. */
  static final int STRIDE = Boolean.getBoolean("muster.sweep") ? 1 : 3;

  private Sweeps() {}

  static <T> Stream<T> over(Stream<T> moments) {
    var all = moments.toList();
    return IntStream.iterate(0, i -> i < all.size(), i -> i + STRIDE).mapToObj(all::get);
  }
}
