import org.jspecify.annotations.NullMarked;

/** A Journal on SQLite. */
@NullMarked
module dev.muster.jdbc {
  requires static org.jspecify;
}
