package dev.muster.harness;

/** An invariant that did not hold, and what was seen. */
record Violation(Invariant invariant, String detail) {
  @Override
  public String toString() {
    return invariant + ": " + detail;
  }
}
