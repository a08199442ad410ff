package dev.muster.orchestration;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Sweeps over the moments of a run: every one under {@code -Pinterop}, and otherwise a sample. */
final class Sweeps {
  /** How far to go from one moment to the next. */
  static final int STRIDE = Boolean.getBoolean("muster.sweep") ? 1 : 3;

  private Sweeps() {}

  static Stream<Arguments> over(Arguments... moments) {
    return IntStream.iterate(0, i -> i < moments.length, i -> i + STRIDE).mapToObj(i -> moments[i]);
  }
}
