import org.jspecify.annotations.NullMarked;

/** Agent sessions that never hang. Start at {@link dev.muster.core.session.Sessions}. */
@NullMarked
@SuppressWarnings("module") // The friends below are built after this module.
// Open, because Jackson reads and writes its stored records by reflection.
open module dev.muster.core {
  requires static transitive org.jspecify;
  requires com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.datatype.jdk8;
  requires com.samskivert.jmustache;
  requires org.slf4j;
  requires org.snakeyaml.engine;

  exports dev.muster.core;
  exports dev.muster.core.agent.domain;
  exports dev.muster.core.agent.spi;
  exports dev.muster.core.files.spi;
  exports dev.muster.core.journal.spi;
  exports dev.muster.core.machine.domain;
  exports dev.muster.core.permission.domain;
  exports dev.muster.core.permission.spi;
  exports dev.muster.core.session;
  exports dev.muster.core.session.domain;
  exports dev.muster.core.session.spi;
  exports dev.muster.core.time.spi;
  exports dev.muster.core.transcript;
  exports dev.muster.core.transcript.domain;
  exports dev.muster.core.turn.domain;
  exports dev.muster.core.internal to
      dev.muster.acp,
      dev.muster.checkpoint,
      dev.muster.convergence,
      dev.muster.langchain4j,
      dev.muster.orchestration,
      dev.muster.review;
  exports dev.muster.core.checkout.internal to
      dev.muster.orchestration,
      dev.muster.review;
  exports dev.muster.core.engine.internal to
      dev.muster.acp,
      dev.muster.checkpoint,
      dev.muster.convergence,
      dev.muster.langchain4j,
      dev.muster.orchestration,
      dev.muster.review;
  exports dev.muster.core.files.internal to
      dev.muster.checkpoint,
      dev.muster.convergence,
      dev.muster.langchain4j,
      dev.muster.orchestration,
      dev.muster.review;
  exports dev.muster.core.git.internal to
      dev.muster.checkpoint,
      dev.muster.convergence,
      dev.muster.orchestration,
      dev.muster.review;
  exports dev.muster.core.guard.internal to
      dev.muster.orchestration,
      dev.muster.review;
  exports dev.muster.core.json.internal to
      dev.muster.acp,
      dev.muster.checkpoint,
      dev.muster.convergence,
      dev.muster.http,
      dev.muster.langchain4j,
      dev.muster.orchestration,
      dev.muster.review;
  exports dev.muster.core.machine.internal to
      dev.muster.acp,
      dev.muster.checkpoint,
      dev.muster.convergence,
      dev.muster.orchestration,
      dev.muster.review;
  exports dev.muster.core.process.internal to
      dev.muster.acp,
      dev.muster.checkpoint,
      dev.muster.convergence,
      dev.muster.orchestration,
      dev.muster.review;
  exports dev.muster.core.session.internal to
      dev.muster.checkpoint,
      dev.muster.convergence,
      dev.muster.orchestration,
      dev.muster.review;
  exports dev.muster.core.text.internal to
      dev.muster.acp,
      dev.muster.checkpoint,
      dev.muster.convergence,
      dev.muster.langchain4j,
      dev.muster.orchestration,
      dev.muster.review;
  exports dev.muster.core.turn.internal.domain to
      dev.muster.acp,
      dev.muster.orchestration,
      dev.muster.review;
}
