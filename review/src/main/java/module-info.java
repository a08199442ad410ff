import org.jspecify.annotations.NullMarked;

/** Reserved for the review panel. It has no API yet. */
@NullMarked
module dev.muster.review {
  requires static org.jspecify;
}
