package dev.muster.harness;

/** Seeded sweeps are short, unless {@code -Pinterop} or {@code -Dmuster.sweep=true} is given. */
final class Sweep {
  /** For a test that has no short form, and that the plain build leaves out. */
  static final String TAG = "sweep";

  private Sweep() {}

  static boolean isLong() {
    return Boolean.getBoolean("muster.sweep");
  }

  static int seeds(int few, int many) {
    return isLong() ? many : few;
  }
}
