import org.jspecify.annotations.NullMarked;

/** Reserved for the HTTP API and its live page. It has no API yet. */
@NullMarked
module dev.muster.http {
  requires static org.jspecify;
}
