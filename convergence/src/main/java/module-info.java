import org.jspecify.annotations.NullMarked;

/** Early warning when worktrees will conflict. Start at {@link dev.muster.convergence.Radar}. */
@NullMarked
// Open, because Jackson reads and writes its stored records by reflection.
open module dev.muster.convergence {
  requires transitive dev.muster.core;
  requires org.slf4j;

  exports dev.muster.convergence;
  exports dev.muster.convergence.change.domain;
  exports dev.muster.convergence.change.spi;
  exports dev.muster.convergence.collision.domain;
  exports dev.muster.convergence.collision.spi;
  exports dev.muster.convergence.nudge.domain;
  exports dev.muster.convergence.nudge.spi;
  exports dev.muster.convergence.radar.domain;
}
