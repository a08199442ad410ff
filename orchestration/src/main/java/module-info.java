import org.jspecify.annotations.NullMarked;

/** Teams of agents on a git branch. Start at {@link dev.muster.orchestration.Muster}. */
@NullMarked
module dev.muster.orchestration {
  requires transitive dev.muster.checkpoint;
  requires transitive dev.muster.core;
  requires com.fasterxml.jackson.core;
  requires transitive dev.muster.review;
  requires dev.muster.convergence;
  requires org.slf4j;

  exports dev.muster.orchestration;
  exports dev.muster.orchestration.gate.domain;
  exports dev.muster.orchestration.gate.spi;
  exports dev.muster.orchestration.preset;
  exports dev.muster.orchestration.reflect.domain;
  exports dev.muster.orchestration.run.domain;
  exports dev.muster.orchestration.run.spi;
  exports dev.muster.orchestration.team.domain;
  exports dev.muster.orchestration.workspace.domain;
  exports dev.muster.orchestration.workspace.spi;

  // For the journal's codec, which is core's, to reach the records behind the interfaces.
  opens dev.muster.orchestration.gate.domain;
  opens dev.muster.orchestration.run.domain;
  opens dev.muster.orchestration.run.internal to
      dev.muster.core;
  opens dev.muster.orchestration.team.domain;
}
