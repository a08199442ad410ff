import org.jspecify.annotations.NullMarked;

/** Reserved for runs driven by Temporal. It has no API yet. */
@NullMarked
module dev.muster.temporal {
  requires static org.jspecify;
}
