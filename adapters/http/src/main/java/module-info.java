import org.jspecify.annotations.NullMarked;

/** An HTTP API and a live page for a host to embed. */
@NullMarked
module dev.muster.http {
  requires transitive dev.muster.convergence;
  requires transitive dev.muster.orchestration;
  requires com.fasterxml.jackson.databind;
  requires org.commonmark;
  requires org.commonmark.ext.gfm.tables;
  requires org.eclipse.jetty.server;
  requires org.slf4j;

  exports dev.muster.http;
}
