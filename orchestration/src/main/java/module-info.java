import org.jspecify.annotations.NullMarked;

/** Teams of agents on a git branch. Start at {@link dev.muster.orchestration.Muster}. */
@NullMarked
// Open, because Jackson reads and writes its stored records by reflection.
open module dev.muster.orchestration {
  requires transitive dev.muster.checkpoint;
  requires transitive dev.muster.core;
  requires com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.dataformat.toml;
  requires transitive dev.muster.review;
  requires transitive dev.muster.convergence;
  requires org.commonmark;
  requires org.slf4j;
  requires org.snakeyaml.engine;

  exports dev.muster.orchestration;
  exports dev.muster.orchestration.apply.domain;
  exports dev.muster.orchestration.gate.domain;
  exports dev.muster.orchestration.gate.spi;
  exports dev.muster.orchestration.preset;
  exports dev.muster.orchestration.reflect.domain;
  exports dev.muster.orchestration.run.domain;
  exports dev.muster.orchestration.run.spi;
  exports dev.muster.orchestration.team.domain;
  exports dev.muster.orchestration.workspace.domain;
  exports dev.muster.orchestration.workspace.spi;
}
