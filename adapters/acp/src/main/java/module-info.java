import org.jspecify.annotations.NullMarked;

/** An Agent for any program that speaks the Agent Client Protocol. */
@NullMarked
module dev.muster.acp {
  requires transitive dev.muster.core;
  requires com.fasterxml.jackson.databind;
  requires org.slf4j;

  exports dev.muster.acp;
}
