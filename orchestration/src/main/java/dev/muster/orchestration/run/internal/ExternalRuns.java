package dev.muster.orchestration.run.internal;

import dev.muster.orchestration.workspace.domain.ProjectId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Tells the runs that another engine drives. They share the journal and take no lease in it, so
 * only this keeps a host from resuming or cleaning one.
 */
public interface ExternalRuns {
  /** What that engine noted when it took a run. */
  interface Note {
    Optional<ProjectId> project();
  }

  /** Empty for an embedded run. */
  CompletableFuture<? extends Optional<? extends Note>> find(String run);

  /** The stream that holds a run's note, if it has one. */
  String stream(String run);
}
