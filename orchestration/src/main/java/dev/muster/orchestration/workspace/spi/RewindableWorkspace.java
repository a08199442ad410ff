package dev.muster.orchestration.workspace.spi;

import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.Optional;

/** A workspace that can go back, so that its run can be rewound. */
public interface RewindableWorkspace extends Workspace {
  /**
   * Goes back to an earlier save, and keeps what that takes back where the user can find it.
   *
   * @param rewind which of the run's rewinds this is, from 1
   */
  void restore(Snapshot snapshot, int rewind);

  @Override
  default Optional<RewindableWorkspace> rewindable() {
    return Optional.of(this);
  }
}
