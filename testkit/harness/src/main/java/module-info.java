import org.jspecify.annotations.NullMarked;

/**
 * A deterministic simulator, generators and contract tests. Only the generators need jqwik, and
 * only the contracts JUnit.
 */
@NullMarked
module dev.muster.harness {
  requires transitive dev.muster.fakes;
  requires transitive dev.muster.orchestration;
  requires static org.jspecify;

  exports dev.muster.harness;
}
