import org.jspecify.annotations.NullMarked;

/**
 * A scripted agent, virtual time, and contract tests for core's ports. Only the contracts need
 * JUnit.
 */
@NullMarked
module dev.muster.fakes {
  requires transitive dev.muster.core;
  requires static org.jspecify;
  requires static org.junit.jupiter.api;

  exports dev.muster.fakes;

  opens dev.muster.fakes to
      org.junit.platform.commons;
}
