import org.jspecify.annotations.NullMarked;

/** Small hosts that embed the library. */
@NullMarked
module dev.muster.examples.hosts {
  requires static org.jspecify;
  requires dev.muster.acp;
  requires dev.muster.orchestration;
  requires java.desktop;
}
