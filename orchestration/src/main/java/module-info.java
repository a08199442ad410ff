import org.jspecify.annotations.NullMarked;

/** Teams of agents that plan, work and judge on a git branch. */
@NullMarked
module dev.muster.orchestration {
  requires static org.jspecify;
}
