import org.jspecify.annotations.NullMarked;

/** Reserved for the generators and the simulator. It has no API yet. */
@NullMarked
module dev.muster.harness {
  requires static org.jspecify;
}
