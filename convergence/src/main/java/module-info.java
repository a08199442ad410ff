import org.jspecify.annotations.NullMarked;

/** Reserved for the radar that warns when two worktrees will conflict. It has no API yet. */
@NullMarked
module dev.muster.convergence {
  requires static org.jspecify;
}
