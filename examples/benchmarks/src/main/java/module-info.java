import org.jspecify.annotations.NullMarked;

/** The benchmarks. */
@NullMarked
module dev.muster.examples.benchmarks {
  requires static org.jspecify;
  requires com.fasterxml.jackson.databind;
  requires dev.muster.checkpoint;
  requires dev.muster.convergence;
  requires dev.muster.fakes;
  requires dev.muster.harness;
  requires dev.muster.http;
  requires dev.muster.jdbc;
  requires dev.muster.orchestration;
  requires dev.muster.review;
  requires dev.muster.temporal;
  requires java.management;
  requires java.sql;
}
