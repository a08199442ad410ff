package dev.muster.examples.benchmarks;

/** What was measured did not do its work, so its figures mean nothing. */
final class WrongAnswer extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongAnswer(String message) {
    super(message);
  }

  static void unlessEqual(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new WrongAnswer(what + ": expected " + expected + ", but got " + actual);
    }
  }
}
