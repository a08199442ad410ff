import org.jspecify.annotations.NullMarked;

/** Reserved for per-turn checkpoints and rewind. It has no API yet. */
@NullMarked
module dev.muster.checkpoint {
  requires static org.jspecify;
}
