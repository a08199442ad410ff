import org.jspecify.annotations.NullMarked;

/**
 * A deterministic simulator, generators and contract tests. Only the generators need jqwik, and
 * only the contracts JUnit.
 */
@NullMarked
module dev.muster.harness {
  requires transitive dev.muster.convergence;
  requires transitive dev.muster.fakes;
  requires transitive dev.muster.orchestration;
  requires transitive dev.muster.review;
  requires static net.jqwik.api;
  requires static org.jspecify;
  requires static org.junit.jupiter.api;

  exports dev.muster.harness;

  opens dev.muster.harness to
      org.junit.platform.commons;
}
