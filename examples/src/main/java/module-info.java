import org.jspecify.annotations.NullMarked;

/** The muster command and small hosts. */
@NullMarked
module dev.muster.examples {
  requires static org.jspecify;
  requires com.fasterxml.jackson.databind;
  requires dev.muster.acp;
  requires dev.muster.fakes;
  requires dev.muster.jdbc;
  requires dev.muster.orchestration;
  requires info.picocli;
  requires jdk.unsupported;

  opens dev.muster.examples.command to
      info.picocli;
}
