import org.jspecify.annotations.NullMarked;

/** A scripted agent, virtual time, and contract tests for core's ports. */
@NullMarked
module dev.muster.fakes {
  requires static org.jspecify;
}
