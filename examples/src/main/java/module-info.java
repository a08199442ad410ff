import org.jspecify.annotations.NullMarked;

/** The muster command and small hosts. */
@NullMarked
module dev.muster.examples {
  requires static org.jspecify;
}
