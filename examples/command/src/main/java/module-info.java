import org.jspecify.annotations.NullMarked;

/** The muster command. */
@NullMarked
module dev.muster.examples.command {
  requires static org.jspecify;
  requires com.fasterxml.jackson.databind;
  requires dev.muster.acp;
  requires dev.muster.checkpoint;
  requires dev.muster.convergence;
  requires dev.muster.fakes;
  requires dev.muster.http;
  requires dev.muster.jdbc;
  requires dev.muster.orchestration;
  requires dev.muster.review;
  requires dev.muster.temporal;
  requires info.picocli;
  requires jdk.unsupported;
  requires org.snakeyaml.engine;
  requires org.xerial.sqlitejdbc;

  opens dev.muster.examples.command to
      info.picocli;
}
