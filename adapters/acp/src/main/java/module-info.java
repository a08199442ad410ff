import org.jspecify.annotations.NullMarked;

/** An Agent for any program that speaks the Agent Client Protocol. */
@NullMarked
module dev.muster.acp {
  requires static org.jspecify;
}
